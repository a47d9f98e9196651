// Polygons, as modelling tools keep them.

#ifndef CONTENT_COOKER_IMPORTERS_TO_GLTF_FACES_H_
#define CONTENT_COOKER_IMPORTERS_TO_GLTF_FACES_H_

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "cooker/importers/mesh/source_model.h"
#include "cooker/importers/mesh/vector.h"

namespace content {

// Each face is a run of corners.
struct Faces {
  std::vector<uint32_t> starts = {0};  // Of each face, and then the number of corners.
  std::vector<uint32_t> vertices;      // At each corner.

  size_t size() const { return starts.size() - 1; }
  void EndFace() { starts.push_back(vertices.size()); }
};

// An edge of a face, by the corner that it starts at.
struct FaceEdge {
  uint32_t face = 0;
  uint32_t corner = 0;
};

// As long as twice the face's area. `positions` has three numbers for each vertex.
Vector AreaNormal(const Faces& faces, size_t face, std::span<const float> positions);

// Three numbers for each corner. Faces that meet at an edge share their normals if `is_smooth`.
std::vector<float> SmoothNormals(const Faces& faces, std::span<const float> positions,
                                 const std::function<bool(FaceEdge, FaceEdge)>& is_smooth);

// Sorts faces into triangles, lines and points.
class PrimitiveLists {
 public:
  // `geometry` has all but its indices.
  explicit PrimitiveLists(SourceGeometry geometry) : geometry_(std::move(geometry)) {}

  // They are vertices of the geometry.
  void Add(std::span<const uint32_t> corners);
  // Adds a geometry for each topology that there is, and gives their positions.
  std::vector<uint32_t> MoveTo(SourceModel& model, bool is_mirrored = false);

 private:
  SourceGeometry geometry_;
  std::array<std::vector<uint32_t>, 3> lists_;
};

SourceAttribute MakeAttribute(Semantic semantic, size_t set, size_t components, size_t count,
                              const auto& value_of) {
  auto values = std::make_shared<std::vector<float>>(count * components);
  for (size_t v = 0; v < count; ++v) {
    const auto value = value_of(v);
    for (unsigned c = 0; c < components; ++c)
      (*values)[v * components + c] = static_cast<float>(value[c]);
  }
  return {semantic, static_cast<uint8_t>(set), static_cast<uint8_t>(components), std::move(values)};
}

// Adds a primitive for each geometry. A UV set that the material names and a geometry lacks becomes
// a copy of the first, or zeros.
void AddPrimitives(const std::vector<uint32_t>& geometries, std::optional<uint32_t> material,
                   SourceModel& model, SourceMesh& mesh);

// How a message names the mesh of a node.
std::string MeshLabel(std::string_view node);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TO_GLTF_FACES_H_
