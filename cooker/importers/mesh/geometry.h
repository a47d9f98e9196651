// Makes one primitive's vertices and indices ready to draw.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_GEOMETRY_H_
#define CONTENT_COOKER_IMPORTERS_MESH_GEOMETRY_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cooker/importers/mesh/bake.h"
#include "cooker/importers/mesh/source_model.h"
#include "cooker/importers/mesh/streams.h"

namespace content {

struct GeometryOptions {
  Conversion conversion;
  bool drop_degenerate = false;
  std::optional<uint8_t> tangent_uv_set;  // Set if its material needs tangents.
  size_t target_count = 0;                // Its mesh's.
};

// Takes the vertices that the indices use, completes their normals, tangents and skin weights,
// converts them, welds equal ones, and orders for the vertex cache and for fetch. Every point, line
// and triangle is kept, even a degenerate one, unless the options say otherwise. With no
// indices, every triangle was dropped. No morph target is left empty.
absl::StatusOr<Primitive> CookGeometry(const SourceGeometry& source, const GeometryOptions& options,
                                       Diagnostics& warnings);

// Part of the version of every importer that calls CookModel.
std::string GeometryLibraryVersion();

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_GEOMETRY_H_
