// Checks, orders and names a model's nodes. Nothing here recurses, so depth costs no stack.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_HIERARCHY_H_
#define CONTENT_COOKER_IMPORTERS_MESH_HIERARCHY_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "cooker/importers/importer.h"
#include "cooker/importers/mesh/mesh_parts.h"
#include "cooker/importers/mesh/source_model.h"

namespace content {

inline constexpr size_t kMaxNodePathSize = 255;

struct Visit {
  uint32_t node = 0;    // Into SourceModel::nodes.
  int32_t parent = -1;  // An earlier visit, or -1 for a root.
};

// A scene's nodes, depth first, in the file's order.
using Walk = std::vector<Visit>;

// A walk for each scene, or a single one if the model has no scenes. Refuses nodes that form no
// trees, and more than kMaxNodes in all.
absl::StatusOr<std::vector<Walk>> WalkScenes(const SourceModel& model);

struct NodeIdentities {
  // One for each node that a scene has. Its name is unique and at most kMaxNodePathSize bytes:
  // where a path would be longer, a hash stands for its start.
  std::vector<PartIdentity> list;
  std::vector<uint32_t> numbers;  // For each node, its position in `list` plus one, or zero.
};

NodeIdentities IdentifyNodes(const SourceModel& model, std::span<const Walk> walks,
                             std::span<const MeshPart> meshes);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_HIERARCHY_H_
