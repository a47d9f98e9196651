#include "cooker/importers/fbx/shape_normals.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace content::fbx {
namespace {

// By the smallest rotation that takes one direction to the other.
Vector Turned(const Vector& normal, const Vector& from, const Vector& to) {
  const Vector axis = from.Cross(to);
  const double cosine = from.Dot(to);
  if (from.IsZero() || to.IsZero() || !std::isfinite(cosine)) return normal;
  if (cosine < -0.9999) return normal * -1;
  return normal * cosine + axis.Cross(normal) + axis * (axis.Dot(normal) / (1 + cosine));
}

}  // namespace

ShapeNormals::ShapeNormals(const Geometry& geometry)
    : geometry_(geometry), is_creased_(geometry.vertex_count()) {
  constexpr ptrdiff_t kMostTried = 16;
  const auto normal_at = [&](size_t corner) {
    return Vector::At(&geometry.normals[corner * 3]).Unit();
  };
  std::vector<std::vector<uint32_t>> by_vertex(geometry.vertex_count());
  for (const uint32_t vertex : geometry.faces.vertices) {
    const uint32_t corner = leaders_.size();
    const Vector normal = normal_at(corner);
    std::vector<uint32_t>& known = by_vertex[vertex];
    const auto same =
        std::find_if(known.end() - std::min(std::ssize(known), kMostTried), known.end(),
                     [&](uint32_t other) { return normal_at(other).Dot(normal) > 0.9999; });
    leaders_.push_back(same == known.end() ? known.emplace_back(corner) : *same);
    is_creased_[vertex] = known.size() > 1;
  }
  rest_sums_ = FaceSums(geometry.positions);
}

std::vector<Vector> ShapeNormals::FaceSums(const std::vector<float>& positions) const {
  const Faces& faces = geometry_.faces;
  std::vector<Vector> sums(leaders_.size());
  for (size_t face = 0; face < faces.size(); ++face) {
    const Vector normal = AreaNormal(faces, face, positions);
    for (uint32_t corner = faces.starts[face]; corner < faces.starts[face + 1]; ++corner)
      sums[leaders_[corner]] = sums[leaders_[corner]] + normal;
  }
  return sums;
}

std::vector<float> ShapeNormals::Of(const std::vector<float>& moves,
                                    const std::vector<float>& turns) const {
  std::vector<float> moved = geometry_.positions;
  std::transform(moves.begin(), moves.end(), moved.begin(), moved.begin(), std::plus());
  const std::vector<Vector> sums = FaceSums(moved);
  std::vector<float> normals = geometry_.normals;
  for (size_t corner = 0; corner < leaders_.size(); ++corner) {
    const size_t vertex = geometry_.faces.vertices[corner];
    const Vector given =
        turns.empty() || is_creased_[vertex] ? Vector{} : Vector::At(&turns[vertex * 3]);
    const Vector& from = rest_sums_[leaders_[corner]];
    const Vector& to = sums[leaders_[corner]];
    if (given.IsZero() && from == to) continue;
    const Vector normal = Vector::At(&normals[corner * 3]).Unit();
    (given.IsZero() ? Turned(normal, from.Unit(), to.Unit()) : normal + given)
        .Unit()
        .Store(&normals[corner * 3]);
  }
  return normals;
}

}  // namespace content::fbx
