// A model's nodes as its clips see them.

#ifndef CONTENT_COOKER_IMPORTERS_CLIP_NODE_TREE_H_
#define CONTENT_COOKER_IMPORTERS_CLIP_NODE_TREE_H_

#include <cstdint>
#include <vector>

#include "format/model.h"
#include "glm/gtc/quaternion.hpp"

namespace content {

struct NodeTree {
  std::vector<int32_t> parents;  // They form trees. A root has -1.
  std::vector<Transform> rest;
  // How far from each node, in its own space, lies what it carries rigidly.
  std::vector<double> radii;

  // Every node, with parents before their children.
  std::vector<uint32_t> TopDown() const;
  std::vector<glm::dmat4> RestPlaces() const;  // In the model's space.
};

glm::dmat4 ToMatrix(const Transform& transform);
glm::dquat ToQuaternion(const float* xyzw);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_CLIP_NODE_TREE_H_
