// Reads a mesh's buffers on the CPU. The mesh is one that DecodeMesh gave, and `payloads` has one
// payload for each of its references.rows, which may hold any bytes.

#ifndef CONTENT_FORMAT_MESH_PAYLOADS_H_
#define CONTENT_FORMAT_MESH_PAYLOADS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "base/bytes.h"
#include "format/mesh.h"

namespace content {

// The attribute's components for each vertex in turn, or nothing if the buffer lacks it. `buffer`
// is the submesh's vertices, or one of its morph targets.
absl::StatusOr<std::vector<float>> ReadAttribute(const Submesh& submesh, const VertexBuffer& buffer,
                                                 Semantic semantic, uint8_t set,
                                                 std::span<const Bytes> payloads);

// Level 0 is the full submesh, and level n is lods[n - 1].
absl::StatusOr<std::vector<uint32_t>> ReadIndices(const Submesh& submesh, size_t level,
                                                  std::span<const Bytes> payloads);

struct MeshletTriangles {
  Meshlet meshlet;
  std::vector<uint32_t> indices;  // Three of the submesh's vertices for each triangle.
};

// Nothing if the submesh has none.
absl::StatusOr<std::vector<MeshletTriangles>> ReadMeshlets(const Submesh& submesh,
                                                           std::span<const Bytes> payloads);

// Whether a GPU can draw every level and meshlet without reading outside a buffer.
absl::Status CheckMeshPayloads(const Mesh& mesh, std::span<const Bytes> payloads);
// The same from one level on, or a submesh's last. Meshlets belong to level 0.
absl::Status CheckMeshPayloads(const Mesh& mesh, std::span<const Bytes> payloads,
                               size_t first_level);

}  // namespace content

#endif  // CONTENT_FORMAT_MESH_PAYLOADS_H_
