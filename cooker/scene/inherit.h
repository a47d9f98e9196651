// A prototype's nodes, laid over those that it inherits.

#ifndef CONTENT_COOKER_SCENE_INHERIT_H_
#define CONTENT_COOKER_SCENE_INHERIT_H_

#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "cooker/scene/problems.h"
#include "format/scene.h"

namespace content {

struct AuthoredNode {
  Guid guid;
  Json fields;

  // What an imported node has, and a file cannot say.
  std::optional<AssetHandle> skeleton;
  std::vector<Guid> joints;
  std::vector<float> morph_weights;
};

// An imported model's nodes as if someone had written them. Its references are keys.
std::vector<AuthoredNode> NodesOfModel(const Scene& model);

// Lays `own`, the checked nodes of the file whose GUID is `file`, over `base`. A node that has no
// GUID and matches none gets one from the file's and its name. With no base this gives the file's
// nodes.
std::vector<AuthoredNode> Inherit(std::vector<AuthoredNode> base, std::vector<Json> own, Guid file,
                                  Problems& problems);

// Objects merge by key, and anything else is replaced. Null cannot remove what is inherited.
void MergeJson(Json& base, Json own, Problems& problems);
// Marks a value as another file's.
void MarkInherited(Json& value);

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_INHERIT_H_
