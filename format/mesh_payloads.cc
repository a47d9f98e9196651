#include "format/mesh_payloads.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "base/archive.h"
#include "base/diagnostic.h"
#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

absl::StatusOr<std::string_view> Elements(std::span<const Bytes> payloads, uint32_t row,
                                          uint64_t count, uint32_t stride) {
  const uint64_t size = count * stride;
  if (row < payloads.size() &&
      (payloads[row].size() == size || (stride == 2 && payloads[row].size() == AlignUp(size, 4))))
    return payloads[row].view().substr(0, size);
  return ContentError("row-mismatch", Cat("a submesh needs a payload of ", count, " elements of ",
                                          stride, " bytes, and has none of that size"));
}

uint32_t IndexAt(std::string_view bytes, size_t position, uint32_t size) {
  return size == 2 ? LoadAt<uint16_t>(bytes, 2 * position) : LoadAt<uint32_t>(bytes, 4 * position);
}

// A payload of numbers that each name a vertex of the submesh.
absl::StatusOr<std::string_view> VertexNumbers(const Submesh& submesh,
                                               std::span<const Bytes> payloads, uint32_t row,
                                               uint32_t count, uint32_t size) {
  ASSIGN_OR_RETURN(const std::string_view bytes, Elements(payloads, row, count, size));
  for (size_t i = 0; i < count; ++i) {
    if (const uint32_t index = IndexAt(bytes, i, size); index >= submesh.vertex_count)
      return ContentError("mesh-index",
                          Cat("an index names vertex ", index, " of ", submesh.vertex_count));
  }
  return bytes;
}

absl::StatusOr<std::string_view> LevelBytes(const Submesh& submesh, size_t level,
                                            std::span<const Bytes> payloads) {
  if (level > submesh.lods.size())
    return absl::OutOfRangeError(
        Cat("level ", level, " is past the submesh's last, ", submesh.lods.size()));
  const Lod lod =
      level == 0 ? Lod{submesh.index_count, submesh.index_row} : submesh.lods[level - 1];
  return VertexNumbers(submesh, payloads, lod.index_row, lod.index_count, submesh.index_size);
}

float StoredAt(std::string_view bytes, size_t offset, ComponentType type) {
  switch (type) {
    case ComponentType::kUint16:
    case ComponentType::kUnorm16:
      return LoadAt<uint16_t>(bytes, offset);
    case ComponentType::kSnorm16:
      return LoadAt<int16_t>(bytes, offset);
    case ComponentType::kUint8:
    case ComponentType::kUnorm8:
      return LoadAt<uint8_t>(bytes, offset);
    case ComponentType::kSnorm8:
      return LoadAt<int8_t>(bytes, offset);
    case ComponentType::kFloat32:
      break;
  }
  return LoadAt<float>(bytes, offset);
}

bool HasSoundBounds(const Meshlet& meshlet) {
  for (size_t c = 0; c < 3; ++c) {
    if (!std::isfinite(meshlet.centre[c]) || !std::isfinite(meshlet.cone_axis[c])) return false;
  }
  return meshlet.radius >= 0 && std::isfinite(meshlet.cone_cutoff);
}

absl::Status BadMeshlet(size_t number, std::string_view rule) {
  return ContentError("mesh-meshlet", Cat("meshlet ", number, " ", rule));
}

// Calls `visit` with each meshlet and its indices. Meshlets take the triangles in order, once each.
absl::Status VisitMeshlets(const Submesh& submesh, std::span<const Bytes> payloads,
                           const auto& visit) {
  if (!submesh.meshlets) return absl::OkStatus();
  const MeshletBuffers& buffers = *submesh.meshlets;
  const uint32_t total = submesh.index_count / 3;
  ASSIGN_OR_RETURN(const std::string_view records,
                   Elements(payloads, buffers.row, buffers.count, sizeof(Meshlet)));
  ASSIGN_OR_RETURN(const std::string_view vertices,
                   VertexNumbers(submesh, payloads, buffers.vertex_row, buffers.vertex_count, 4));
  ASSIGN_OR_RETURN(const std::string_view triangles,
                   Elements(payloads, buffers.triangle_row, total, 4));
  size_t next = 0;
  MeshletTriangles read;
  for (size_t i = 0; i < buffers.count; ++i) {
    const Meshlet& meshlet = read.meshlet = LoadAt<Meshlet>(records, i * sizeof(Meshlet));
    if (meshlet.vertex_count > kMaxMeshletVertices || meshlet.triangle_count > kMaxMeshletTriangles)
      return BadMeshlet(i, "has too many vertices or triangles");
    if (!Fits(meshlet.first_vertex, meshlet.vertex_count, buffers.vertex_count) ||
        !Fits(meshlet.first_triangle, meshlet.triangle_count, total))
      return BadMeshlet(i, "runs past the end of a buffer");
    if (meshlet.first_triangle != next) return BadMeshlet(i, "does not start where the last ends");
    if (!HasSoundBounds(meshlet)) return BadMeshlet(i, "has bounds that are out of range");
    read.indices.clear();
    for (const size_t end = next + meshlet.triangle_count; next < end; ++next) {
      for (size_t corner = 0; corner < 3; ++corner) {
        const size_t local = LoadAt<uint8_t>(triangles, 4 * next + corner);
        if (local >= meshlet.vertex_count) return BadMeshlet(i, "names a vertex that it lacks");
        read.indices.push_back(IndexAt(vertices, meshlet.first_vertex + local, 4));
      }
    }
    visit(read);
  }
  if (next == total) return absl::OkStatus();
  return ContentError("mesh-meshlet", Cat("the meshlets hold ", next, " of ", total, " triangles"));
}

}  // namespace

absl::StatusOr<std::vector<float>> ReadAttribute(const Submesh& submesh, const VertexBuffer& buffer,
                                                 Semantic semantic, uint8_t set,
                                                 std::span<const Bytes> payloads) {
  std::vector<float> values;
  const VertexAttribute* attribute = buffer.Find(semantic, set);
  if (attribute == nullptr) return values;
  ASSIGN_OR_RETURN(const std::string_view bytes,
                   Elements(payloads, buffer.row, submesh.vertex_count, buffer.stride));
  const size_t size = ComponentSize(attribute->type);
  values.reserve(size_t{submesh.vertex_count} * attribute->components);
  for (size_t at = attribute->offset; at < bytes.size(); at += buffer.stride) {
    for (size_t c = 0; c < attribute->components; ++c)
      values.push_back(attribute->ValueOf(c, StoredAt(bytes, at + c * size, attribute->type)));
  }
  return values;
}

absl::StatusOr<std::vector<uint32_t>> ReadIndices(const Submesh& submesh, size_t level,
                                                  std::span<const Bytes> payloads) {
  ASSIGN_OR_RETURN(const std::string_view bytes, LevelBytes(submesh, level, payloads));
  std::vector<uint32_t> indices(bytes.size() / submesh.index_size);
  for (size_t i = 0; i < indices.size(); ++i) indices[i] = IndexAt(bytes, i, submesh.index_size);
  return indices;
}

absl::StatusOr<std::vector<MeshletTriangles>> ReadMeshlets(const Submesh& submesh,
                                                           std::span<const Bytes> payloads) {
  std::vector<MeshletTriangles> meshlets;
  RETURN_IF_ERROR(VisitMeshlets(submesh, payloads,
                                [&](const MeshletTriangles& read) { meshlets.push_back(read); }));
  return meshlets;
}

absl::Status CheckMeshPayloads(const Mesh& mesh, std::span<const Bytes> payloads) {
  return CheckMeshPayloads(mesh, payloads, 0);
}

absl::Status CheckMeshPayloads(const Mesh& mesh, std::span<const Bytes> payloads,
                               size_t first_level) {
  for (const Submesh& submesh : mesh.submeshes) {
    const auto check_size = [&](const VertexBuffer& buffer) {
      return Elements(payloads, buffer.row, submesh.vertex_count, buffer.stride).status();
    };
    RETURN_IF_ERROR(check_size(submesh.vertices));
    for (const VertexBuffer& target : submesh.targets) RETURN_IF_ERROR(check_size(target));
    const size_t first = std::min(first_level, submesh.lods.size());
    for (size_t level = first; level <= submesh.lods.size(); ++level)
      RETURN_IF_ERROR(LevelBytes(submesh, level, payloads).status());
    if (first == 0)
      RETURN_IF_ERROR(VisitMeshlets(submesh, payloads, [](const MeshletTriangles&) {}));
  }
  return absl::OkStatus();
}

}  // namespace content
