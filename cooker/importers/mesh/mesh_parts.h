#ifndef CONTENT_COOKER_IMPORTERS_MESH_MESH_PARTS_H_
#define CONTENT_COOKER_IMPORTERS_MESH_MESH_PARTS_H_

#include <map>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "cooker/importers/mesh/draft.h"
#include "cooker/importers/mesh/mesh_plan.h"
#include "cooker/importers/mesh/source_model.h"

namespace content {

// What a node needs to know of its mesh.
struct MeshPart {
  AssetHandle handle;
  std::vector<AssetHandle> materials;  // One for each submesh; none if the mesh was left out.
  uint32_t joints_needed = 0;          // Zero if it is not skinned.
  double radius = 0;
  std::map<CollisionShape, AssetHandle> colliders;  // One with no key was left out.
};

// Artists name objects and tools number meshes, so a mesh with one node takes that node's name.
void NameMeshesAfterNodes(SourceModel& model);

// Adds a mesh for each of the model's, and one for each primitive of those that have several.
// `materials` is the result of AddMaterialParts. Returns an entry for each of the model's meshes.
absl::StatusOr<std::vector<MeshPart>> AddMeshParts(const SourceModel& model,
                                                   std::span<const AssetHandle> materials,
                                                   const ModelPlan& plan,
                                                   const ModelSettings& settings, Draft& draft);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_MESH_PARTS_H_
