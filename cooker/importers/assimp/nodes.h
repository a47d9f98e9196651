// assimp's hierarchy as the artist made it. For an FBX node with pivots or a geometric transform,
// assimp makes a chain of nodes, one for each step; here each chain is one node again.

#ifndef CONTENT_COOKER_IMPORTERS_ASSIMP_NODES_H_
#define CONTENT_COOKER_IMPORTERS_ASSIMP_NODES_H_

#include <assimp/types.h>

#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "cooker/importers/assimp/load.h"
#include "cooker/importers/mesh/source_model.h"

struct aiNode;

namespace content::assimp {

struct NodePose {
  aiVector3t<double> translation;
  aiQuaterniont<double> rotation;
  aiVector3t<double> scale{1, 1, 1};
};

struct Step {
  std::string_view name;  // Of assimp's node, which is what its animations go by.
  NodePose rest;
};

struct TreeNode {
  const aiNode* node = nullptr;  // The one with the name and the meshes.
  const FbxNode* fbx = nullptr;
  std::optional<uint32_t> parent;
  std::vector<Step> steps;    // Outermost first. The last is that of `node`.
  aiMatrix4x4 geometric;      // Moves its meshes, and not its children.
  aiQuaterniont<double> aim;  // Turns -Z to where its camera or light points.
};

// Node i here is node i of the SourceModel.
struct Tree {
  std::vector<TreeNode> nodes;
  std::multimap<std::string_view, uint32_t> by_step_name;

  // The first node with a step of that name.
  std::optional<uint32_t> Find(std::string_view name) const;

  // The node whose scale this one undoes, if any.
  std::optional<uint32_t> CompensatedBy(uint32_t node) const;

  // A node's transform, where `animated` gives the poses of the steps that are not at rest.
  using Animated = std::function<std::optional<NodePose>(uint32_t node, const Step& step)>;
  Transform TransformOf(uint32_t node, const Animated& animated) const;
};

// Also sets the model's units and axes, cameras, lights and extras.
absl::StatusOr<Tree> ReadNodes(const Loaded& loaded, SourceModel& model);

// The name, or "" if assimp made it up.
std::string_view GivenName(const aiString& name);

std::array<float, 16> ByColumn(const aiMatrix4x4& matrix);

}  // namespace content::assimp

#endif  // CONTENT_COOKER_IMPORTERS_ASSIMP_NODES_H_
