#include "format/mesh.h"

#include "base/status.h"
#include "format/framed.h"

namespace content {
namespace {

const char* BrokenBufferRule(const Mesh& mesh, const VertexBuffer& buffer) {
  if (!NamesRow(mesh.references, buffer.row, ResourceKind::kBuffer))
    return "names no buffer row for its vertices";
  for (const VertexAttribute& attribute : buffer.attributes) {
    if (attribute.semantic > Semantic::kWeights || attribute.type > ComponentType::kUint16 ||
        attribute.components < 1 || attribute.components > 4)
      return "has an attribute of an unknown kind";
    if (!Fits(attribute.offset, uint64_t{attribute.components} * ComponentSize(attribute.type),
              buffer.stride))
      return "has an attribute outside its stride";
    if (buffer.Find(attribute.semantic, attribute.set) != &attribute)
      return "has an attribute twice";
  }
  return nullptr;
}

const char* BrokenRule(const Mesh& mesh, const Submesh& submesh) {
  if (submesh.topology > Topology::kTriangles) return "has an unknown topology";
  if (submesh.index_size != 2 && submesh.index_size != 4)
    return "has indices of neither 2 nor 4 bytes";
  if (submesh.index_count % CornersOf(submesh.topology) != 0)
    return "has an index count that its topology does not divide";
  if (!NamesRow(mesh.references, submesh.index_row, ResourceKind::kBuffer))
    return "names no buffer row for its indices";
  const VertexAttribute* position = submesh.vertices.Find(Semantic::kPosition);
  if (position == nullptr || position->components != 3)
    return "has no positions of three components";
  if (submesh.targets.size() != mesh.targets.size())
    return "has not one buffer for each morph target";
  for (const VertexBuffer& target : submesh.targets) {
    if (const char* rule = BrokenBufferRule(mesh, target)) return rule;
  }
  return BrokenBufferRule(mesh, submesh.vertices);
}

absl::Status CheckRow(const ResourceRow& row, BufferUsage usage, uint32_t stride, uint32_t count) {
  if (row.usage == usage && row.stride == stride && row.size == uint64_t{stride} * count)
    return absl::OkStatus();
  return ContentError(
      "row-mismatch",
      Cat("a submesh needs a buffer of usage ", static_cast<int>(usage), " with ", count,
          " elements of ", stride, " bytes, and its row has usage ", static_cast<int>(row.usage),
          ", stride ", row.stride, " and size ", row.size));
}

}  // namespace

std::string_view TopologyName(Topology topology) {
  constexpr std::string_view kNames[] = {"points", "lines", "triangles"};
  return kNames[static_cast<size_t>(topology)];
}

std::string_view SemanticName(Semantic semantic) {
  constexpr std::string_view kNames[] = {"POSITION", "NORMAL", "TANGENT", "TEXCOORD",
                                         "COLOR",    "JOINTS", "WEIGHTS"};
  return kNames[static_cast<size_t>(semantic)];
}

uint32_t CornersOf(Topology topology) { return static_cast<uint32_t>(topology) + 1; }
uint32_t ComponentSize(ComponentType type) { return type == ComponentType::kFloat32 ? 4 : 2; }

const VertexAttribute* VertexBuffer::Find(Semantic semantic, uint8_t set) const {
  for (const VertexAttribute& attribute : attributes) {
    if (attribute.semantic == semantic && attribute.set == set) return &attribute;
  }
  return nullptr;
}

std::string EncodeMesh(const Mesh& mesh) { return EncodeFramed(AssetType::kMesh, mesh); }

absl::StatusOr<Mesh> DecodeMesh(std::string_view bytes) {
  ASSIGN_OR_RETURN(Mesh mesh, DecodeFramed<Mesh>(AssetType::kMesh, bytes));
  if (mesh.submeshes.empty()) return ContentError("mesh-fields", "the mesh has no submesh");
  for (size_t index = 0; index < mesh.submeshes.size(); ++index) {
    if (const char* rule = BrokenRule(mesh, mesh.submeshes[index]))
      return ContentError("mesh-fields", Cat("submesh ", index, " ", rule));
  }
  return mesh;
}

absl::Status CheckMeshRows(const Mesh& mesh, std::span<const ResourceRow> rows) {
  for (const Submesh& submesh : mesh.submeshes) {
    RETURN_IF_ERROR(CheckRow(rows[submesh.vertices.row], BufferUsage::kVertex,
                             submesh.vertices.stride, submesh.vertex_count));
    RETURN_IF_ERROR(CheckRow(rows[submesh.index_row], BufferUsage::kIndex, submesh.index_size,
                             submesh.index_count));
    for (const VertexBuffer& target : submesh.targets)
      RETURN_IF_ERROR(
          CheckRow(rows[target.row], BufferUsage::kVertex, target.stride, submesh.vertex_count));
  }
  return absl::OkStatus();
}

absl::Status CheckIndices(const Submesh& submesh, std::string_view indices) {
  for (size_t at = 0; at + submesh.index_size <= indices.size(); at += submesh.index_size) {
    const uint32_t index =
        submesh.index_size == 2 ? LoadAt<uint16_t>(indices, at) : LoadAt<uint32_t>(indices, at);
    if (index >= submesh.vertex_count)
      return ContentError("mesh-index",
                          Cat("an index names vertex ", index, " of ", submesh.vertex_count));
  }
  return absl::OkStatus();
}

}  // namespace content
