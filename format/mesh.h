// Geometry only. Each submesh has one interleaved vertex buffer and one index buffer, ready for a
// GPU.

#ifndef CONTENT_FORMAT_MESH_H_
#define CONTENT_FORMAT_MESH_H_

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "format/blob.h"

namespace content {

enum class Topology : uint8_t { kPoints, kLines, kTriangles };
enum class Semantic : uint8_t {
  kPosition,
  kNormal,
  kTangent,
  kTexCoord,
  kColor,
  kJoints,
  kWeights
};
enum class ComponentType : uint8_t { kFloat32, kUint16 };

std::string_view TopologyName(Topology topology);
std::string_view SemanticName(Semantic semantic);
uint32_t CornersOf(Topology topology);
uint32_t ComponentSize(ComponentType type);

struct VertexAttribute {
  Semantic semantic = Semantic::kPosition;
  uint8_t set = 0;
  ComponentType type = ComponentType::kFloat32;
  uint8_t components = 0;
  uint32_t offset = 0;  // Within a vertex.

  void Fields(auto& f) { f(semantic, set, type, components, offset); }
};

struct VertexBuffer {
  uint32_t row = 0;  // A position in references.rows.
  uint32_t stride = 0;
  std::vector<VertexAttribute> attributes;

  const VertexAttribute* Find(Semantic semantic, uint8_t set = 0) const;
  void Fields(auto& f) { f(row, stride, attributes); }
};

struct Bounds {
  std::array<float, 3> min{};
  std::array<float, 3> max{};

  void Fields(auto& f) { f(min, max); }
};

// Each target has a buffer of one element for each vertex: what to add to its position, normal or
// tangent, times the target's weight.
struct Submesh {
  Topology topology = Topology::kTriangles;
  uint8_t index_size = 2;
  uint32_t vertex_count = 0;
  uint32_t index_count = 0;
  uint32_t index_row = 0;  // A position in references.rows.
  Bounds bounds;
  VertexBuffer vertices;
  std::vector<VertexBuffer> targets;  // One for each of the mesh's.

  void Fields(auto& f) {
    f(topology, index_size, vertex_count, index_count, index_row, bounds, vertices, targets);
  }
};

struct MorphTarget {
  std::string name;
  float weight = 0;  // When no node or clip gives one.

  void Fields(auto& f) { f(name, weight); }
};

struct Mesh {
  References references;
  Bounds bounds;
  std::vector<Submesh> submeshes;
  std::vector<MorphTarget> targets;

  void Description(auto& f) { f(bounds); }
  void Body(auto& f) { f(submeshes, targets); }
};

std::string EncodeMesh(const Mesh& mesh);
absl::StatusOr<Mesh> DecodeMesh(std::string_view bytes);

// `rows` are those of mesh.references.rows, in order.
absl::Status CheckMeshRows(const Mesh& mesh, std::span<const ResourceRow> rows);

// Whether every index of a submesh's index payload names one of its vertices.
absl::Status CheckIndices(const Submesh& submesh, std::string_view indices);

}  // namespace content

#endif  // CONTENT_FORMAT_MESH_H_
