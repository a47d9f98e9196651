// A primitive's positions alone, for the steps that work on its shape.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_POINTS_H_
#define CONTENT_COOKER_IMPORTERS_MESH_POINTS_H_

#include <algorithm>
#include <span>
#include <vector>

#include "cooker/importers/mesh/streams.h"
#include "cooker/importers/mesh/vector.h"

namespace content {

struct Box {
  // There must be a point.
  static Box Around(std::span<const Vector> points);

  void Add(const Vector& p) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
  }
  double LongestSide() const { return std::max({high.x - low.x, high.y - low.y, high.z - low.z}); }

  Vector low;
  Vector high;
};

std::vector<Vector> PointsOf(const Stream& stream);

// The position streams of those morph targets that move a vertex.
std::vector<const Stream*> MovesOf(const Primitive& primitive);

bool IsSkinned(const Primitive& primitive);

// Three floats for each point, moved and scaled from `box` into the unit cube, where none of
// meshoptimizer's arithmetic overflows.
std::vector<float> InUnitCube(std::span<const Vector> points, const Box& box);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_POINTS_H_
