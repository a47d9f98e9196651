#include "cooker/importers/mesh/meshlets.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "cooker/importers/mesh/points.h"

namespace content {
namespace {

// How much narrow cones count against few meshlets.
constexpr float kConeWeight = 0.25F;
// Leaves room for the rounding of a test that is made in floats.
constexpr double kMargin = 1e-5;
constexpr size_t kPointSize = 3 * sizeof(float);

// meshoptimizer chooses the centre and the axis. The radius and the cutoff are measured here, in
// doubles and from the stored numbers, because its floats lose the normals of slivers.
void Enclose(std::span<const Vector> corners, Meshlet& meshlet) {
  const Vector centre = Vector::At(meshlet.centre.data());
  const Vector axis = Vector::At(meshlet.cone_axis.data()).Unit();
  double squared_radius = 0;
  for (const Vector& corner : corners)
    squared_radius = std::max(squared_radius, (corner - centre).Dot(corner - centre));
  meshlet.radius = RoundedUp(std::sqrt(squared_radius) * (1 + kMargin));
  double cosine = 1;
  for (size_t i = 0; i < corners.size(); i += 3) {
    const Vector normal = (corners[i + 1] - corners[i]).Cross(corners[i + 2] - corners[i]).Unit();
    if (!normal.IsZero()) cosine = std::min(cosine, normal.Dot(axis));
  }
  const double cutoff = std::sqrt(std::max(1 - cosine * cosine, 0.0)) + kMargin;
  if (cosine > 0 && cutoff < 1) {
    meshlet.cone_cutoff = RoundedUp(cutoff);
  } else {
    meshlet.cone_axis = {};
  }
}

}  // namespace

Meshlets MakeMeshlets(const Primitive& primitive) {
  const std::vector<uint32_t>& indices = primitive.indices;
  const std::vector<Vector> points = PointsOf(primitive.positions());
  const Box box = Box::Around(points);
  const std::vector<float> shape = InUnitCube(points, box);
  std::vector<meshopt_Meshlet> groups(
      meshopt_buildMeshletsBound(indices.size(), kMaxMeshletVertices, kMaxMeshletTriangles));
  std::vector<uint32_t> all_vertices(groups.size() * kMaxMeshletVertices);
  std::vector<uint8_t> all_locals(groups.size() * kMaxMeshletTriangles * 3);
  groups.resize(meshopt_buildMeshlets(groups.data(), all_vertices.data(), all_locals.data(),
                                      indices.data(), indices.size(), shape.data(), points.size(),
                                      kPointSize, kMaxMeshletVertices, kMaxMeshletTriangles,
                                      kConeWeight));

  Meshlets made{.cullable = !IsSkinned(primitive) && MovesOf(primitive).empty()};
  for (const meshopt_Meshlet& group : groups) {
    const uint32_t* vertices = &all_vertices[group.vertex_offset];
    const uint8_t* locals = &all_locals[group.triangle_offset];
    Meshlet meshlet{.radius = std::numeric_limits<float>::max(),
                    .first_vertex = static_cast<uint32_t>(made.vertices.size()),
                    .first_triangle = static_cast<uint32_t>(made.triangles.size()),
                    .vertex_count = group.vertex_count,
                    .triangle_count = group.triangle_count};
    made.vertices.insert(made.vertices.end(), vertices, vertices + group.vertex_count);
    std::vector<Vector> corners;
    for (const uint8_t* v = locals; v < locals + 3 * group.triangle_count; v += 3) {
      made.triangles.push_back(v[0] | v[1] << 8 | v[2] << 16);
      for (size_t c = 0; c < 3; ++c) corners.push_back(points[vertices[v[c]]]);
    }
    if (made.cullable) {
      const meshopt_Bounds bounds = meshopt_computeMeshletBounds(
          vertices, locals, group.triangle_count, shape.data(), points.size(), kPointSize);
      // Triangles with no area give it no sphere.
      const Vector centre =
          bounds.radius > 0 ? box.low + Vector::At(bounds.center) * box.LongestSide() : corners[0];
      centre.Store(meshlet.centre.data());
      Vector::At(bounds.cone_axis).Unit().Store(meshlet.cone_axis.data());
      Enclose(corners, meshlet);
    }
    made.meshlets.push_back(meshlet);
  }
  return made;
}

}  // namespace content
