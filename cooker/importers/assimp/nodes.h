#ifndef CONTENT_COOKER_IMPORTERS_ASSIMP_NODES_H_
#define CONTENT_COOKER_IMPORTERS_ASSIMP_NODES_H_

#include <assimp/types.h>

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

struct TreeNode {
  const aiNode* node = nullptr;
  NodePose rest;
  aiQuaterniont<double> aim;  // Turns -Z to where its camera or light points.

  Transform TransformAt(const NodePose& pose) const;
};

// Node i here is node i of the SourceModel.
struct Tree {
  std::vector<TreeNode> nodes;
  std::multimap<std::string_view, uint32_t> by_name;

  // The first of that name.
  std::optional<uint32_t> Find(std::string_view name) const;
};

// Also sets the model's units and axes, cameras and lights.
absl::StatusOr<Tree> ReadNodes(const Loaded& loaded, SourceModel& model);

// The name, or "" if assimp made it up.
std::string_view GivenName(const aiString& name);

std::array<float, 16> ByColumn(const aiMatrix4x4& matrix);

}  // namespace content::assimp

#endif  // CONTENT_COOKER_IMPORTERS_ASSIMP_NODES_H_
