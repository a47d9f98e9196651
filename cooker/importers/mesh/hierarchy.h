// Checks, orders and names a model's nodes. Nothing here recurses, so depth costs no stack.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_HIERARCHY_H_
#define CONTENT_COOKER_IMPORTERS_MESH_HIERARCHY_H_

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "absl/status/statusor.h"
#include "cooker/importers/clip/node_tree.h"
#include "cooker/importers/importer.h"
#include "cooker/importers/mesh/source_model.h"

namespace content {

inline constexpr size_t kMaxNodePathSize = 255;

// How a message names a node.
std::string NodeLabel(const SourceModel& model, uint32_t node);

// For each node, its parent or -1.
std::vector<int32_t> ParentsOf(const SourceModel& model);

// With no radii.
NodeTree TreeOf(const SourceModel& model);

// For each node, whether a skin or the file calls it a joint, and it has no mesh.
std::vector<bool> FindJoints(const SourceModel& model);

// Gives a model that has no scene one, of all the nodes that have no parent.
void EnsureScene(SourceModel& model);

struct Visit {
  uint32_t node = 0;    // Into SourceModel::nodes.
  int32_t parent = -1;  // An earlier visit, or -1 for a root.
};

// A scene's nodes, depth first, in the file's order.
using Walk = std::vector<Visit>;

// A walk for each scene. Refuses nodes that form no trees, and more than kMaxNodes in all.
absl::StatusOr<std::vector<Walk>> WalkScenes(const SourceModel& model);

// For each node of a walk, its position there.
using WalkPositions = std::unordered_map<uint32_t, int32_t>;

// Appends those of `nodes` that the walk lacks, each after its ancestors. With no `nodes` it does
// nothing, and returns nothing.
WalkPositions ExtendWalk(const std::vector<uint32_t>& nodes, const std::vector<int32_t>& parents,
                         Walk& walk);

struct NodeIdentities {
  // One for each node that a scene, a skin or an animation has. Its name is unique and at most
  // kMaxNodePathSize bytes: where a path would be longer, a hash stands for its start.
  std::vector<PartIdentity> list;
  std::vector<uint32_t> numbers;  // For each node, its position in `list` plus one, or zero.

  // As a Product has it. Zero for a node that was added since.
  Guid GuidOf(uint32_t node) const { return Guid{node < numbers.size() ? numbers[node] : 0}; }
};

NodeIdentities IdentifyNodes(const SourceModel& model, std::vector<Walk> walks,
                             std::span<const Hash128> mesh_contents);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_HIERARCHY_H_
