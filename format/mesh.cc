#include "format/mesh.h"

#include <algorithm>
#include <cmath>
#include "base/status.h"
#include "format/framed.h"

namespace content {
namespace {

struct ComponentInfo {
  std::string_view name;
  uint32_t size;
  float unit;
};

const ComponentInfo& InfoOf(ComponentType type) {
  static constexpr ComponentInfo kInfos[] = {
      {"f32", 4, 1},         {"u16", 2, 1},      {"u8", 1, 1},      {"unorm16", 2, 65535},
      {"snorm16", 2, 32767}, {"unorm8", 1, 255}, {"snorm8", 1, 127}};
  return kInfos[static_cast<size_t>(type)];
}

// Version 257, which is written only for what 256 cannot hold.
struct MarkedMesh : Mesh {
  void Description(auto& f) { f(bounds, collision, pads_indices, has_authored_lods); }
};

bool IsDistance(float value) { return std::isfinite(value) && value >= 0; }

bool IsSound(const Quantisation& quantisation) {
  for (size_t c = 0; c < 4; ++c) {
    if (!std::isfinite(quantisation.offset[c]) || !IsDistance(quantisation.scale[c])) return false;
  }
  return IsDistance(quantisation.error);
}

const char* BrokenBufferRule(const Mesh& mesh, const VertexBuffer& buffer) {
  if (!NamesRow(mesh.references, buffer.row, ResourceKind::kBuffer))
    return "names no buffer row for its vertices";
  for (const VertexAttribute& attribute : buffer.attributes) {
    if (attribute.semantic > Semantic::kWeights || attribute.type > ComponentType::kSnorm8 ||
        attribute.components < 1 || attribute.components > 4)
      return "has an attribute of an unknown kind";
    if (!Fits(attribute.offset, uint64_t{attribute.components} * ComponentSize(attribute.type),
              buffer.stride))
      return "has an attribute outside its stride";
    if (attribute.quantisation && !IsSound(*attribute.quantisation))
      return "has an attribute whose offset, scale or error is out of range";
    if (buffer.Find(attribute.semantic, attribute.set) != &attribute)
      return "has an attribute twice";
  }
  return nullptr;
}

const char* BrokenDetailRule(const Mesh& mesh, const Submesh& submesh) {
  if (submesh.topology != Topology::kTriangles && (submesh.meshlets || !submesh.lods.empty()))
    return "has levels or meshlets, but no triangles";
  Lod last{.index_count = submesh.index_count};
  for (const Lod& lod : submesh.lods) {
    if (!NamesRow(mesh.references, lod.index_row, ResourceKind::kBuffer))
      return "names no buffer row for a level";
    if (lod.index_count == 0 || lod.index_count % 3 != 0 ||
        (lod.index_count >= last.index_count && !mesh.has_authored_lods))
      return "has a level that is not fewer whole triangles than the last";
    if (!IsDistance(lod.error) || lod.error < last.error)
      return "has a level whose error is not finite, or is less than the last";
    last = lod;
  }
  if (!submesh.meshlets) return nullptr;
  for (const uint32_t row :
       {submesh.meshlets->row, submesh.meshlets->vertex_row, submesh.meshlets->triangle_row}) {
    if (!NamesRow(mesh.references, row, ResourceKind::kBuffer))
      return "names no buffer row for its meshlets";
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
  if (const char* rule = BrokenDetailRule(mesh, submesh)) return rule;
  return BrokenBufferRule(mesh, submesh.vertices);
}

absl::Status CheckRow(const ResourceRow& row, BufferUsage usage, uint32_t stride, uint64_t count) {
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

std::string_view ComponentTypeName(ComponentType type) { return InfoOf(type).name; }
uint32_t CornersOf(Topology topology) { return static_cast<uint32_t>(topology) + 1; }
uint32_t ComponentSize(ComponentType type) { return InfoOf(type).size; }
float ComponentUnit(ComponentType type) { return InfoOf(type).unit; }

float VertexAttribute::ValueOf(size_t component, float stored) const {
  // A snorm has two numbers for -1.
  const float read =
      type == ComponentType::kFloat32 ? stored : std::max(stored / ComponentUnit(type), -1.0F);
  return quantisation ? quantisation->offset[component] + quantisation->scale[component] * read
                      : read;
}

const VertexAttribute* VertexBuffer::Find(Semantic semantic, uint8_t set) const {
  for (const VertexAttribute& attribute : attributes) {
    if (attribute.semantic == semantic && attribute.set == set) return &attribute;
  }
  return nullptr;
}

std::string_view CollisionShapeName(CollisionShape shape) {
  constexpr std::string_view kNames[] = {"none", "convex", "box", "sphere", "capsule", "triangles"};
  return kNames[static_cast<size_t>(shape)];
}

std::string EncodeMesh(const Mesh& mesh) {
  const bool is_plain =
      mesh.collision == CollisionShape::kNone && !mesh.pads_indices && !mesh.has_authored_lods;
  return is_plain ? EncodeFramed(AssetType::kMesh, mesh)
                  : EncodeFramed(AssetType::kMesh, MarkedMesh{mesh}, 1);
}

absl::StatusOr<Mesh> DecodeMesh(std::string_view bytes) {
  ASSIGN_OR_RETURN(Mesh mesh, (DecodeEitherVersion<Mesh, MarkedMesh>(AssetType::kMesh, bytes)));
  if (mesh.collision > CollisionShape::kTriangles)
    return ContentError("mesh-fields", "the mesh has an unknown collision shape");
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
    const auto check_indices = [&](uint32_t row, uint32_t count) {
      const bool is_padded = mesh.pads_indices && submesh.index_size == 2;
      return CheckRow(rows[row], BufferUsage::kIndex, submesh.index_size,
                      uint64_t{count} + (is_padded ? count % 2 : 0));
    };
    RETURN_IF_ERROR(check_indices(submesh.index_row, submesh.index_count));
    for (const VertexBuffer& target : submesh.targets)
      RETURN_IF_ERROR(
          CheckRow(rows[target.row], BufferUsage::kVertex, target.stride, submesh.vertex_count));
    for (const Lod& lod : submesh.lods)
      RETURN_IF_ERROR(check_indices(lod.index_row, lod.index_count));
    if (!submesh.meshlets) continue;
    const MeshletBuffers& meshlets = *submesh.meshlets;
    RETURN_IF_ERROR(
        CheckRow(rows[meshlets.row], BufferUsage::kStorage, sizeof(Meshlet), meshlets.count));
    RETURN_IF_ERROR(
        CheckRow(rows[meshlets.vertex_row], BufferUsage::kStorage, 4, meshlets.vertex_count));
    RETURN_IF_ERROR(
        CheckRow(rows[meshlets.triangle_row], BufferUsage::kStorage, 4, submesh.index_count / 3));
  }
  return absl::OkStatus();
}

}  // namespace content
