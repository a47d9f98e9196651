// A prototype's nodes, laid over those that it inherits.

#ifndef CONTENT_COOKER_SCENE_INHERIT_H_
#define CONTENT_COOKER_SCENE_INHERIT_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cooker/scene/layered_json.h"
#include "cooker/scene/problems.h"
#include "format/scene.h"

namespace content {

// What an imported node has, and a file cannot say.
struct ImportedNode {
  std::optional<AssetHandle> skeleton;
  std::vector<Guid> joints;
  std::vector<float> morph_weights;
  std::optional<std::pair<CollisionShape, AssetHandle>> collider;
  bool is_socket = false;
  bool is_hidden = false;
  std::string text;  // Its fields are a document of their own.
  std::unique_ptr<JsonDocument> document;
};

struct AuthoredNode {
  Guid guid;
  LayeredJson fields;
  std::shared_ptr<const ImportedNode> imported;  // Null unless it is inherited from a model.

  // Only a rotation that someone wrote is normalised.
  bool has_written_rotation() const {
    return imported == nullptr ||
           fields.Find("rotation").top().document() != imported->document.get();
  }
};

// An imported model's nodes as if someone had written them. Its references are keys. One of a
// mod's base may have been a prototype, whose instances and chosen materials are kept.
std::vector<AuthoredNode> NodesOfModel(const Scene& model, bool is_from_base);

// Lays `list`, the checked list of nodes of the file whose GUID is `file`, over `base`. A node that
// has no GUID and matches none gets one from the file's and its name. With no base this gives the
// file's nodes.
std::vector<AuthoredNode> Inherit(std::vector<AuthoredNode> base, JsonValue list, Guid file,
                                  Problems& problems);

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_INHERIT_H_
