#include "cooker/importers/mesh/packing.h"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/mesh/lods.h"
#include "cooker/importers/mesh/meshlets.h"
#include "cooker/importers/mesh/quantise.h"

namespace content {
namespace {

constexpr size_t kMaxStride = 2048;  // What every graphics API allows.

Bounds BoundsOf(const Stream& positions) {
  Bounds bounds;
  for (size_t c = 0; c < 3; ++c) {
    bounds.min[c] = bounds.max[c] = positions.values[c];
    for (size_t at = c; at < positions.values.size(); at += 3) {
      bounds.min[c] = std::min(bounds.min[c], positions.values[at]);
      bounds.max[c] = std::max(bounds.max[c], positions.values[at]);
    }
  }
  return bounds;
}

uint32_t AddBuffer(BufferUsage usage, uint32_t stride, std::string bytes, PackedSubmesh& packed) {
  packed.payloads.push_back(Payload::Of({.usage = usage, .stride = stride}, std::move(bytes)));
  return packed.payloads.size() - 1;
}

void WriteStream(const StoredStream& stream, const VertexAttribute& attribute, size_t stride,
                 std::string& bytes) {
  const size_t size = ComponentSize(attribute.type);
  const float* number = stream.numbers.data();
  for (size_t at = attribute.offset; at < bytes.size(); at += stride) {
    if (attribute.type == ComponentType::kFloat32) {
      std::memcpy(&bytes[at], number, attribute.components * size);
      number += attribute.components;
      continue;
    }
    for (size_t c = 0; c < attribute.components; ++c) {
      const auto whole = static_cast<int32_t>(*number++);
      for (size_t byte = 0; byte < size; ++byte)
        bytes[at + c * size + byte] = static_cast<char>(whole >> (8 * byte));
    }
    // A colour that is read with four components is opaque.
    if (attribute.type == ComponentType::kUnorm8 && attribute.components == 3)
      bytes[at + 3] = '\xFF';
  }
}

absl::StatusOr<VertexBuffer> Interleave(std::string_view label,
                                        const std::vector<StoredStream>& streams,
                                        PackedSubmesh& packed) {
  VertexBuffer layout;
  for (const StoredStream& stream : streams) {
    VertexAttribute& attribute = layout.attributes.emplace_back(stream.attribute);
    attribute.offset = layout.stride;
    layout.stride += AlignUp(attribute.components * ComponentSize(attribute.type), 4);
  }
  const size_t count = packed.submesh.vertex_count;
  if (layout.stride > kMaxStride)
    return ContentError("limit-exceeded",
                        Cat(label, " has vertices of ", layout.stride, " bytes, past the limit of ",
                            kMaxStride, "; remove some UV or colour sets"));
  if (count * layout.stride > UINT32_MAX) return BufferTooLarge(label);

  std::string bytes(count * layout.stride, '\0');
  for (size_t i = 0; i < streams.size(); ++i)
    WriteStream(streams[i], layout.attributes[i], layout.stride, bytes);
  layout.row = AddBuffer(BufferUsage::kVertex, layout.stride, std::move(bytes), packed);
  return layout;
}

uint32_t AddIndices(const std::vector<uint32_t>& indices, bool is_padded, PackedSubmesh& packed) {
  const uint8_t size = packed.submesh.index_size;
  std::vector<uint16_t> narrow;
  if (size == 2) narrow.assign(indices.begin(), indices.end());
  if (is_padded && narrow.size() % 2 == 1) narrow.push_back(0);
  return AddBuffer(BufferUsage::kIndex, size,
                   std::string(size == 2 ? AsBytes(narrow) : AsBytes(indices)), packed);
}

void AddMeshlets(const Meshlets& made, PackedSubmesh& packed) {
  const auto add = [&](const auto& elements) {
    return AddBuffer(BufferUsage::kStorage, sizeof elements[0], std::string(AsBytes(elements)),
                     packed);
  };
  packed.submesh.meshlets = {static_cast<uint32_t>(made.meshlets.size()),
                             add(made.meshlets),
                             static_cast<uint32_t>(made.vertices.size()),
                             add(made.vertices),
                             add(made.triangles),
                             made.cullable};
}

// All but the vertices.
PackedSubmesh PackShape(const Primitive& primitive, const std::vector<SimplerLevel>& levels,
                        const ModelSettings& settings) {
  PackedSubmesh packed;
  Submesh& submesh = packed.submesh;
  submesh.topology = primitive.topology;
  submesh.bounds = BoundsOf(primitive.positions());
  submesh.vertex_count = primitive.vertex_count();
  submesh.index_count = primitive.indices.size();
  // The index 65535 is never used, since some graphics APIs always take it for a restart.
  submesh.index_size = submesh.vertex_count <= UINT16_MAX ? 2 : 4;
  submesh.index_row = AddIndices(primitive.indices, settings.pad_indices, packed);
  for (const SimplerLevel& level : levels)
    submesh.lods.push_back({static_cast<uint32_t>(level.indices.size()),
                            AddIndices(level.indices, settings.pad_indices, packed), level.error});
  if (settings.meshlets && primitive.topology == Topology::kTriangles)
    AddMeshlets(MakeMeshlets(primitive), packed);
  return packed;
}

}  // namespace

absl::Status BufferTooLarge(std::string_view label) {
  return ContentError("limit-exceeded",
                      Cat(label, " needs a buffer past the limit of 4 GiB; split the mesh"));
}

std::vector<uint32_t*> RowsOf(Submesh& submesh) {
  std::vector<uint32_t*> rows = {&submesh.vertices.row, &submesh.index_row};
  for (VertexBuffer& target : submesh.targets) rows.push_back(&target.row);
  for (Lod& lod : submesh.lods) rows.push_back(&lod.index_row);
  if (auto& meshlets = submesh.meshlets)
    rows.insert(rows.end(), {&meshlets->row, &meshlets->vertex_row, &meshlets->triangle_row});
  return rows;
}

absl::StatusOr<std::vector<PackedSubmesh>> PackSubmeshes(
    std::vector<Primitive> primitives, std::span<const std::string_view> labels,
    const ModelSettings& settings, std::vector<std::vector<SimplerLevel>> chains) {
  std::vector<StoredBuffers> quantised;
  if (settings.quantise) quantised = Quantise(primitives);
  if (chains.empty())
    chains = (settings.flat_lods ? MakeLodsAcrossCreases : MakeLods)(primitives, settings.lods);
  std::vector<PackedSubmesh> all;
  for (size_t i = 0; i < primitives.size(); ++i) {
    PackedSubmesh& packed = all.emplace_back(PackShape(primitives[i], chains[i], settings));
    StoredBuffers buffers =
        settings.quantise ? std::move(quantised[i]) : StoreExactly(std::move(primitives[i]));
    ASSIGN_OR_RETURN(packed.submesh.vertices, Interleave(labels[i], buffers[0], packed));
    for (size_t b = 1; b < buffers.size(); ++b) {
      ASSIGN_OR_RETURN(packed.submesh.targets.emplace_back(),
                       Interleave(labels[i], std::exchange(buffers[b], {}), packed));
    }
  }
  return all;
}

}  // namespace content
