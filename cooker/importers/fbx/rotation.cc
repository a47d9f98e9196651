#include "cooker/importers/fbx/rotation.h"

#include <array>
#include <cmath>

namespace content::fbx {
namespace {

std::array<int, 3> AxesOf(int order) {
  constexpr std::array<int, 3> kOrders[] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0},
                                            {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};
  return kOrders[order >= 0 && order < 6 ? order : 0];
}

}  // namespace

glm::dquat FromAngles(const glm::dvec3& degrees, int order) {
  glm::dquat rotation(1, 0, 0, 0);
  for (const int axis : AxesOf(order)) {
    if (degrees[axis] == 0) continue;
    glm::dvec3 about(0);
    about[axis] = 1;
    rotation = glm::angleAxis(glm::radians(degrees[axis]), about) * rotation;
  }
  return rotation;
}

glm::dvec3 ToAngles(const glm::dquat& rotation, int order) {
  const auto [i, j, k] = AxesOf(order);
  const double parity = j == (i + 1) % 3 ? 1 : -1;
  const glm::dmat3 m = glm::mat3_cast(rotation);
  const double across = std::sqrt(m[i][i] * m[i][i] + m[i][j] * m[i][j]);
  glm::dvec3 angles(0);
  angles[j] = std::atan2(-parity * m[i][k], across);
  if (across > 1e-9) {
    angles[i] = std::atan2(parity * m[j][k], m[k][k]);
    angles[k] = std::atan2(parity * m[i][j], m[i][i]);
  } else {
    angles[i] = std::atan2(-parity * m[k][j], m[j][j]);
  }
  return glm::degrees(angles);
}

}  // namespace content::fbx
