#include "cooker/importers/clip/node_tree.h"

#include <algorithm>

namespace content {

std::vector<uint32_t> NodeTree::TopDown() const {
  std::vector<uint32_t> order;
  std::vector<bool> is_listed(parents.size());
  for (int32_t node = 0; node < std::ssize(parents); ++node) {
    const auto first = std::ssize(order);
    for (int32_t at = node; at >= 0 && !is_listed[at]; at = parents[at]) {
      is_listed[at] = true;
      order.push_back(at);
    }
    std::reverse(order.begin() + first, order.end());
  }
  return order;
}

glm::dquat ToQuaternion(const float* xyzw) { return {xyzw[3], xyzw[0], xyzw[1], xyzw[2]}; }

glm::dmat4 ToMatrix(const Transform& transform) {
  glm::dmat4 matrix = glm::mat4_cast(ToQuaternion(transform.rotation.data()));
  for (int c = 0; c < 3; ++c) {
    matrix[c] *= transform.scale[c];
    matrix[3][c] = transform.translation[c];
  }
  return matrix;
}

std::vector<glm::dmat4> NodeTree::RestPlaces() const {
  std::vector<glm::dmat4> places(parents.size());
  for (const uint32_t node : TopDown())
    places[node] =
        (parents[node] < 0 ? glm::dmat4(1) : places[parents[node]]) * ToMatrix(rest[node]);
  return places;
}

}  // namespace content
