// Geometry only. Each submesh has one interleaved vertex buffer and one index buffer, ready for a
// GPU, and may have simpler levels and meshlets. mesh_payloads.h reads them.

#ifndef CONTENT_FORMAT_MESH_H_
#define CONTENT_FORMAT_MESH_H_

#include <array>
#include <cstdint>
#include <optional>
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
// A GPU reads a unorm as 0 to 1, and a snorm as -1 to 1.
enum class ComponentType : uint8_t {
  kFloat32,
  kUint16,
  kUint8,
  kUnorm16,
  kSnorm16,
  kUnorm8,
  kSnorm8
};

std::string_view TopologyName(Topology topology);
std::string_view SemanticName(Semantic semantic);
std::string_view ComponentTypeName(ComponentType type);
uint32_t CornersOf(Topology topology);
uint32_t ComponentSize(ComponentType type);

// The stored number that a GPU reads as 1.
float ComponentUnit(ComponentType type);

// A component's value is offset + scale * what the GPU reads.
struct Quantisation {
  std::array<float, 4> offset = {0, 0, 0, 0};
  std::array<float, 4> scale = {1, 1, 1, 1};
  // No vertex's value is farther than this, in a straight line, from what it was as floats.
  float error = 0;

  void Fields(auto& f) { f(offset, scale, error); }
};

// It starts on a multiple of four bytes, so three narrow components can be read as four.
struct VertexAttribute {
  Semantic semantic = Semantic::kPosition;
  uint8_t set = 0;
  ComponentType type = ComponentType::kFloat32;
  uint8_t components = 0;
  uint32_t offset = 0;  // Within a vertex.

  std::optional<Quantisation> quantisation;  // Absent if the stored numbers are the exact values.

  float ValueOf(size_t component, float stored) const;
  void Fields(auto& f) { f(semantic, set, type, components, offset, quantisation); }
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

// Fewer triangles over the same vertices, with indices of the submesh's size.
struct Lod {
  uint32_t index_count = 0;
  uint32_t index_row = 0;  // A position in references.rows.
  // In metres: no point of this level is farther from the full submesh, nor the other way round.
  // It holds at rest and with any one morph target at weight 1, before skinning.
  float error = 0;

  void Fields(auto& f) { f(index_count, index_row, error); }
};

inline constexpr uint32_t kMaxMeshletVertices = 64;
inline constexpr uint32_t kMaxMeshletTriangles = 124;

// An element of a storage buffer. All of its triangles face away from an eye for which
//
//   dot(centre - eye, cone_axis) > cone_cutoff * length(centre - eye) + radius
struct Meshlet {
  std::array<float, 3> centre{};
  float radius = 0;
  std::array<float, 3> cone_axis{};
  float cone_cutoff = 1;
  uint32_t first_vertex = 0;
  uint32_t first_triangle = 0;
  uint32_t vertex_count = 0;
  uint32_t triangle_count = 0;
};
static_assert(sizeof(Meshlet) == 48);

// The full submesh's triangles in three storage buffers. Rows are positions in references.rows.
struct MeshletBuffers {
  uint32_t count = 0;
  uint32_t row = 0;
  uint32_t vertex_count = 0;
  uint32_t vertex_row = 0;  // Each u32 names a vertex of the submesh.
  // A u32 for each triangle, whose three low bytes count from its meshlet's first vertex.
  uint32_t triangle_row = 0;
  // False if a skin or a morph target moves the vertices. The bounds are then too wide to cull.
  bool cullable = true;

  void Fields(auto& f) { f(count, row, vertex_count, vertex_row, triangle_row, cullable); }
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
  std::vector<Lod> lods;  // Level 1 and on, each simpler than the last. Level 0 is the above.
  std::optional<MeshletBuffers> meshlets;

  void Fields(auto& f) {
    f(topology, index_size, vertex_count, index_count, index_row, bounds, vertices, targets, lods,
      meshlets);
  }
};

struct MorphTarget {
  std::string name;
  float weight = 0;  // When no node or clip gives one.

  void Fields(auto& f) { f(name, weight); }
};

// A box, a sphere or a capsule fills the mesh's bounds. A convex shape is the hull of its vertices.
enum class CollisionShape : uint8_t { kNone, kConvex, kBox, kSphere, kCapsule, kTriangles };

std::string_view CollisionShapeName(CollisionShape shape);

struct Mesh {
  References references;
  Bounds bounds;
  std::vector<Submesh> submeshes;
  std::vector<MorphTarget> targets;

  CollisionShape collision = CollisionShape::kNone;  // With one, it is not for drawing.
  bool pads_indices = false;                         // Each index buffer ends on four bytes.
  // An artist made the levels. Each has the same error in every submesh, and may have any count of
  // triangles there.
  bool has_authored_lods = false;

  void Description(auto& f) { f(bounds); }
  void Body(auto& f) { f(submeshes, targets); }
};

std::string EncodeMesh(const Mesh& mesh);
absl::StatusOr<Mesh> DecodeMesh(std::string_view bytes);

// `rows` are those of mesh.references.rows, in order.
absl::Status CheckMeshRows(const Mesh& mesh, std::span<const ResourceRow> rows);

}  // namespace content

#endif  // CONTENT_FORMAT_MESH_H_
