#ifndef CONTENT_COOKER_IMPORTERS_MESH_SCENE_PARTS_H_
#define CONTENT_COOKER_IMPORTERS_MESH_SCENE_PARTS_H_

#include <vector>

#include "absl/status/status.h"
#include "cooker/importers/mesh/clip_parts.h"
#include "cooker/importers/mesh/draft.h"
#include "cooker/importers/mesh/mesh_parts.h"
#include "cooker/importers/mesh/source_model.h"

namespace content {

// The parts that scenes refer to.
struct SceneParts {
  std::vector<MeshPart> meshes;
  std::vector<AssetHandle> skeletons;
  NodeClips clips;
  std::vector<NodeRole> roles;  // Nodes that were added since have none.
};

// Makes the first scene the main product, and adds the others as parts. Joints that lie outside a
// scene join it as bare transforms, with their ancestors, so that its skins can be posed.
absl::Status AddScenes(const SourceModel& model, const SceneParts& parts, Draft& draft);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_SCENE_PARTS_H_
