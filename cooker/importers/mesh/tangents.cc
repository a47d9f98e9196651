#include "cooker/importers/mesh/tangents.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace content {
namespace {

constexpr uint32_t kNone = UINT32_MAX;

// The direction of `v` within the plane at right angles to `normal`, or zero.
Vector Flatten(const Vector& v, const Vector& normal) {
  return (v - normal * normal.Dot(v)).Unit();
}

Vector AnyTangent(const Vector& normal) {
  return Flatten(std::abs(normal.x) < 0.9 ? Vector{1, 0, 0} : Vector{0, 1, 0}, normal.Unit());
}

// By series, since the C library's acos may differ in its last bit from one processor to another.
double AngleBetween(const Vector& a, const Vector& b) {
  const Vector sum = a + b;
  const Vector difference = a - b;
  const double across = std::sqrt(difference.Dot(difference));
  const double along = std::sqrt(sum.Dot(sum));
  if (across == 0) return 0;
  const double quarter = across / (along + std::sqrt(across * across + along * along));
  const double eighth = quarter / (1 + std::sqrt(1 + quarter * quarter));
  double series = 0;
  for (int odd = 15; odd > 0; odd -= 2) series = 1.0 / odd - eighth * eighth * series;
  return 8 * eighth * series;
}

uint32_t NextCorner(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }

struct Face {
  Vector along_u;
  int sign = 0;  // The w of its tangents, or 0 if it has no area in space or in the image.
};

Face FaceOf(const uint32_t* vertices, const Stream& positions, const Stream& uvs) {
  const Vector first = positions.VectorAt(vertices[1]) - positions.VectorAt(vertices[0]);
  const Vector second = positions.VectorAt(vertices[2]) - positions.VectorAt(vertices[0]);
  const auto step = [&](size_t corner, size_t c) {
    return double{uvs[vertices[corner]][c]} - uvs[vertices[0]][c];
  };
  // V runs down the image here, and up in MikkTSpace.
  const double area = step(1, 1) * step(2, 0) - step(1, 0) * step(2, 1);
  if (area == 0 || first.IsZero() || second.IsZero() || first == second) return {};
  const int sign = area > 0 ? 1 : -1;
  return {(second * step(1, 1) - first * step(2, 1)).Unit() * sign, sign};
}

// For each corner, the lowest one of its fan: the corners at its point that it reaches across
// shared edges, through faces of one sign.
std::vector<uint32_t> FindFans(const std::vector<uint32_t>& points,
                               const std::vector<Face>& faces) {
  std::vector<uint32_t> fans(points.size());
  std::iota(fans.begin(), fans.end(), 0);
  const auto find = [&](uint32_t corner) {
    while (fans[corner] != corner) corner = fans[corner] = fans[fans[corner]];
    return corner;
  };
  const auto join = [&](uint32_t a, uint32_t b) {
    a = find(a);
    b = find(b);
    fans[std::max(a, b)] = std::min(a, b);
  };
  // Each edge is filed under its two points, by the corner that it starts from.
  using Edge = std::pair<uint64_t, uint32_t>;
  std::array<std::vector<Edge>, 2> rising;
  std::array<std::vector<Edge>, 2> falling;
  for (uint32_t corner = 0; corner < points.size(); ++corner) {
    const int sign = faces[corner / 3].sign;
    const uint64_t from = points[corner];
    const uint64_t to = points[NextCorner(corner)];
    if (sign != 0)
      (from < to ? rising : falling)[sign > 0 ? 1 : 0].emplace_back(
          std::min(from, to) << 32 | std::max(from, to), corner);
  }
  for (size_t side = 0; side < 2; ++side) {
    std::sort(rising[side].begin(), rising[side].end());
    std::sort(falling[side].begin(), falling[side].end());
    auto back = falling[side].begin();
    for (const auto& [edge, corner] : rising[side]) {
      while (back != falling[side].end() && back->first < edge) ++back;
      if (back == falling[side].end() || back->first != edge) continue;
      join(corner, NextCorner(back->second));
      join(NextCorner(corner), back->second);
      ++back;
    }
  }
  for (uint32_t corner = 0; corner < fans.size(); ++corner) fans[corner] = find(corner);
  return fans;
}

// A face with no area has no direction of its own, so each of its corners joins a neighbour's fan.
void AdoptFlatFaces(const std::vector<uint32_t>& points, const std::vector<Face>& faces,
                    std::vector<uint32_t>& fans) {
  std::vector<uint32_t> fan_at(*std::max_element(points.begin(), points.end()) + 1, kNone);
  for (const bool flat : {false, true}) {
    for (uint32_t corner = 0; corner < points.size(); ++corner) {
      if ((faces[corner / 3].sign == 0) != flat) continue;
      uint32_t& fan = fan_at[points[corner]];
      if (fan == kNone) fan = fans[corner];
      if (flat) fans[corner] = fan;
    }
  }
}

}  // namespace

void AddTangents(uint8_t uv_set, Primitive& primitive) {
  std::vector<uint32_t>& indices = primitive.indices;
  const Stream& positions = primitive.positions();
  const Stream& normals = *FindStream(primitive.attributes, Semantic::kNormal);
  const Stream& uvs = *FindStream(primitive.attributes, Semantic::kTexCoord, uv_set);

  // Vertices that differ only in colour, skin or another UV set are one point, with one tangent.
  const std::vector<uint32_t> numbers = NumberEqualVertices(std::array{&positions, &normals, &uvs});
  std::vector<uint32_t> points = indices;
  for (uint32_t& point : points) point = numbers[point];
  std::vector<Face> faces(indices.size() / 3);
  for (size_t i = 0; i < faces.size(); ++i) faces[i] = FaceOf(&indices[3 * i], positions, uvs);
  std::vector<uint32_t> fans = FindFans(points, faces);
  AdoptFlatFaces(points, faces, fans);

  // Weighting by angle makes the sum the same however a face is cut into triangles.
  std::vector<Vector> sums(indices.size());
  for (uint32_t corner = 0; corner < indices.size(); ++corner) {
    const Vector normal = normals.VectorAt(indices[corner]).Unit();
    const auto edge_to = [&](uint32_t other) {
      return Flatten(positions.VectorAt(indices[other]) - positions.VectorAt(indices[corner]),
                     normal);
    };
    const double angle =
        AngleBetween(edge_to(NextCorner(corner)), edge_to(NextCorner(NextCorner(corner))));
    sums[fans[corner]] = sums[fans[corner]] + Flatten(faces[corner / 3].along_u, normal) * angle;
  }

  // A vertex is copied whenever it is met in another fan than last time; welding undoes repeats.
  std::vector<std::pair<uint32_t, uint32_t>> last_copy(primitive.vertex_count(), {kNone, kNone});
  std::vector<uint32_t> picked;
  Stream tangents{Semantic::kTangent, 0, 4};
  for (uint32_t corner = 0; corner < indices.size(); ++corner) {
    auto& [fan, copy] = last_copy[indices[corner]];
    if (fan != fans[corner]) {
      fan = fans[corner];
      copy = picked.size();
      picked.push_back(indices[corner]);
      tangents.values.insert(tangents.values.end(), 4, faces[fan / 3].sign < 0 ? -1 : 1);
      (sums[fan].IsZero() ? AnyTangent(normals.VectorAt(indices[corner])) : sums[fan].Unit())
          .Store(tangents[copy]);
    }
    indices[corner] = copy;
  }
  primitive.Pick(picked);
  PutStream(primitive.attributes, std::move(tangents));
}

void RepairTangents(Primitive& primitive) {
  Stream* tangents = FindStream(primitive.attributes, Semantic::kTangent);
  const Stream* normals = FindStream(primitive.attributes, Semantic::kNormal);
  for (size_t vertex = 0; tangents != nullptr && vertex < tangents->count(); ++vertex) {
    float* stored = (*tangents)[vertex];
    Vector tangent = Vector::At(stored);
    if (tangent.IsZero()) {
      AnyTangent(normals != nullptr ? normals->VectorAt(vertex) : Vector{}).Store(stored);
    } else if (std::abs(tangent.Dot(tangent) - 1) >= 1e-3) {
      tangent.Unit().Store(stored);
    }
    stored[3] = stored[3] < 0 ? -1 : 1;
  }
}

}  // namespace content
