#include "cooker/importers/to_gltf/faces.h"

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "cooker/importers/to_gltf/triangulate.h"

namespace content {
namespace {

// Sets of corners that share a normal.
class CornerSets {
 public:
  explicit CornerSets(size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  uint32_t Find(uint32_t corner) {
    while (parents_[corner] != corner) corner = parents_[corner] = parents_[parents_[corner]];
    return corner;
  }
  void Join(uint32_t a, uint32_t b) { parents_[Find(a)] = Find(b); }

 private:
  std::vector<uint32_t> parents_;
};

uint32_t EndOf(FaceEdge edge, const Faces& faces) {
  return edge.corner + 1 == faces.starts[edge.face + 1] ? faces.starts[edge.face] : edge.corner + 1;
}

// By their two vertices, so that those which coincide are neighbours.
std::vector<std::pair<uint64_t, FaceEdge>> SortedEdges(const Faces& faces) {
  std::vector<std::pair<uint64_t, FaceEdge>> edges;
  edges.reserve(faces.vertices.size());
  for (uint32_t face = 0; face < faces.size(); ++face) {
    for (FaceEdge edge{face, faces.starts[face]}; edge.corner < faces.starts[face + 1];
         ++edge.corner) {
      const auto [low, high] =
          std::minmax(faces.vertices[edge.corner], faces.vertices[EndOf(edge, faces)]);
      edges.emplace_back(uint64_t{low} << 32 | high, edge);
    }
  }
  std::stable_sort(edges.begin(), edges.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  return edges;
}

void CompleteUvSets(const SourceMaterial& material, SourceGeometry& geometry) {
  std::vector<SourceAttribute>& all = geometry.attributes;
  for (const SourceTexture& texture : material.textures) {
    while (true) {
      const auto first = std::find_if(all.begin(), all.end(), [](const SourceAttribute& a) {
        return a.semantic >= Semantic::kTexCoord;
      });
      const auto end = std::find_if(first, all.end(), [](const SourceAttribute& a) {
        return a.semantic > Semantic::kTexCoord;
      });
      const auto sets = static_cast<uint8_t>(end - first);
      if (sets > texture.binding.uv_set) break;
      all.insert(end, {Semantic::kTexCoord, sets, 2,
                       sets > 0 ? first->values
                                : std::make_shared<const std::vector<float>>(all[0].values->size() /
                                                                             3 * 2)});
    }
  }
}

}  // namespace

Vector AreaNormal(const Faces& faces, size_t face, std::span<const float> positions) {
  const auto at = [&](size_t corner) {
    return Vector::At(&positions[size_t{faces.vertices[corner]} * 3]);
  };
  const uint32_t first = faces.starts[face];
  Vector normal;
  for (uint32_t corner = first + 2; corner < faces.starts[face + 1]; ++corner)
    normal = normal + (at(corner - 1) - at(first)).Cross(at(corner) - at(first));
  return normal;
}

std::vector<float> SmoothNormals(const Faces& faces, std::span<const float> positions,
                                 const std::function<bool(FaceEdge, FaceEdge)>& is_smooth) {
  const size_t count = faces.vertices.size();
  CornerSets sets(count);
  const auto edges = SortedEdges(faces);
  for (size_t i = 1; i < edges.size(); ++i) {
    const FaceEdge a = edges[i - 1].second;
    const FaceEdge b = edges[i].second;
    if (edges[i - 1].first != edges[i].first || !is_smooth(a, b)) continue;
    const bool is_opposed = faces.vertices[a.corner] != faces.vertices[b.corner];
    sets.Join(a.corner, is_opposed ? EndOf(b, faces) : b.corner);
    sets.Join(EndOf(a, faces), is_opposed ? b.corner : EndOf(b, faces));
  }
  std::vector<Vector> sums(count);
  for (size_t face = 0; face < faces.size(); ++face) {
    const Vector normal = AreaNormal(faces, face, positions);
    for (uint32_t corner = faces.starts[face]; corner < faces.starts[face + 1]; ++corner)
      sums[sets.Find(corner)] = sums[sets.Find(corner)] + normal;
  }
  std::vector<float> normals(count * 3);
  for (size_t corner = 0; corner < count; ++corner)
    sums[sets.Find(corner)].Unit().Store(&normals[corner * 3]);
  return normals;
}

void PrimitiveLists::Add(std::span<const uint32_t> corners) {
  auto& [points, lines, triangles] = lists_;
  if (corners.size() >= 3) return Triangulate(corners, *geometry_.attributes[0].values, triangles);
  std::vector<uint32_t>& list = corners.size() == 2 ? lines : points;
  list.insert(list.end(), corners.begin(), corners.end());
}

std::vector<uint32_t> PrimitiveLists::MoveTo(SourceModel& model, bool is_mirrored) {
  std::vector<uint32_t>& triangles = lists_.back();
  for (size_t i = 0; is_mirrored && i < triangles.size(); i += 3)
    std::swap(triangles[i + 1], triangles[i + 2]);
  std::vector<uint32_t> added;
  for (const Topology topology : {Topology::kTriangles, Topology::kLines, Topology::kPoints}) {
    std::vector<uint32_t>& indices = lists_[static_cast<size_t>(topology)];
    if (indices.empty()) continue;
    added.push_back(model.geometries.size());
    SourceGeometry& geometry = model.geometries.emplace_back(geometry_);
    geometry.topology = topology;
    geometry.indices = std::move(indices);
  }
  return added;
}

void AddPrimitives(const std::vector<uint32_t>& geometries, std::optional<uint32_t> material,
                   SourceModel& model, SourceMesh& mesh) {
  for (const uint32_t geometry : geometries) {
    if (material) CompleteUvSets(model.materials[*material], model.geometries[geometry]);
    mesh.primitives.push_back({geometry, material});
  }
}

std::string MeshLabel(std::string_view node) {
  return node.empty() ? "the mesh" : Cat("the mesh of \"", Printable(node), "\"");
}

}  // namespace content
