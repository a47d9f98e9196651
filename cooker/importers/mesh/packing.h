// Turns primitives into submeshes and their buffers.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_PACKING_H_
#define CONTENT_COOKER_IMPORTERS_MESH_PACKING_H_

#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "cooker/importers/importer.h"
#include "cooker/importers/mesh/lods.h"
#include "cooker/importers/mesh/streams.h"
#include "format/mesh.h"
#include "format/resource_table.h"

namespace content {

struct PackedSubmesh {
  Submesh submesh;  // Its rows are positions in `payloads`.
  std::vector<Payload> payloads;
};

absl::Status BufferTooLarge(std::string_view label);

// Each of the submesh's fields that names a row.
std::vector<uint32_t*> RowsOf(Submesh& submesh);

// Whether a primitive's buffers depend on the other primitives of its mesh.
inline bool PacksTogether(const ModelSettings& settings) {
  return settings.quantise || settings.lods > 0;
}

// Quantises, simplifies and makes meshlets as the settings say. Bounds, levels and meshlets follow
// the positions as they are stored. `labels` name the primitives in messages. `chains` are
// authored levels, to have in the place of generated ones.
absl::StatusOr<std::vector<PackedSubmesh>> PackSubmeshes(
    std::vector<Primitive> primitives, std::span<const std::string_view> labels,
    const ModelSettings& settings, std::vector<std::vector<SimplerLevel>> chains = {});

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_PACKING_H_
