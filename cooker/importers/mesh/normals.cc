#include "cooker/importers/mesh/normals.h"

#include <numeric>
#include <utility>

namespace content {
namespace {

constexpr Vector kUp = {0, 1, 0};

// `displacements` is a morph target's, or null.
Vector FaceNormal(const Primitive& primitive, size_t corner, const Stream* displacements,
                  const Vector& if_no_area) {
  std::array<Vector, 3> points;
  for (size_t i = 0; i < 3; ++i) {
    const uint32_t vertex = primitive.indices[corner - corner % 3 + i];
    points[i] = primitive.positions().VectorAt(vertex);
    if (displacements != nullptr) points[i] = points[i] + displacements->VectorAt(vertex);
  }
  const Vector cross = (points[1] - points[0]).Cross(points[2] - points[0]);
  return cross.IsZero() ? if_no_area : cross.Unit();
}

void AddFlatNormals(Primitive& primitive) {
  // Tangents mean nothing without the normals that they were made for.
  std::erase_if(primitive.attributes,
                [](const Stream& s) { return s.semantic == Semantic::kTangent; });
  primitive.Pick(primitive.indices);
  std::iota(primitive.indices.begin(), primitive.indices.end(), 0);
  const size_t count = primitive.indices.size();
  const auto for_each_face = [&](const auto& value_at) {
    Stream stream{Semantic::kNormal, 0, 3, std::vector<float>(count * 3)};
    for (size_t first = 0; first < count; first += 3) {
      const Vector value = value_at(first);
      for (size_t i = 0; i < 3; ++i) value.Store(stream[first + i]);
    }
    return stream;
  };
  const auto at_rest = [&](size_t corner) { return FaceNormal(primitive, corner, nullptr, kUp); };
  for (Streams& target : primitive.targets) {
    const Stream* displacements = FindStream(target, Semantic::kPosition);
    if (displacements == nullptr) continue;
    PutStream(target, for_each_face([&](size_t corner) {
                const Vector rest = at_rest(corner);
                return FaceNormal(primitive, corner, displacements, rest) - rest;
              }));
  }
  PutStream(primitive.attributes, for_each_face(at_rest));
}

}  // namespace

void CompleteNormals(Primitive& primitive) {
  const bool triangles = primitive.topology == Topology::kTriangles;
  Stream* normals = FindStream(primitive.attributes, Semantic::kNormal);
  if (normals == nullptr) {
    if (triangles) AddFlatNormals(primitive);
    return;
  }
  for (size_t corner = 0; corner < primitive.indices.size(); ++corner) {
    float* stored = (*normals)[primitive.indices[corner]];
    Vector normal = Vector::At(stored);
    // Those that are already right keep their exact bits.
    if (std::abs(normal.Dot(normal) - 1) < 1e-3) continue;
    if (normal.IsZero()) normal = triangles ? FaceNormal(primitive, corner, nullptr, kUp) : kUp;
    normal.Unit().Store(stored);
  }
}

}  // namespace content
