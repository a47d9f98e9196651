// Makes one primitive's vertices and indices ready to draw.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_GEOMETRY_H_
#define CONTENT_COOKER_IMPORTERS_MESH_GEOMETRY_H_

#include <string>

#include "absl/status/statusor.h"
#include "base/hash.h"
#include "cooker/importers/mesh/source_model.h"
#include "format/mesh.h"
#include "format/resource_table.h"

namespace content {

struct CookedGeometry {
  Submesh submesh;  // All but its rows.
  Payload vertices;
  Payload indices;
  Hash128 content;  // The same at any scale.
};

// Interleaves the vertices that the indices use, multiplies positions by `scale`, gives triangles
// flat normals where they have none, welds equal vertices, and orders for the vertex cache and for
// fetch. Every point, line and triangle is kept, even a degenerate one.
absl::StatusOr<CookedGeometry> CookGeometry(const SourceGeometry& source, double scale,
                                            Diagnostics& warnings);

std::string GeometryLibraryVersion();

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_GEOMETRY_H_
