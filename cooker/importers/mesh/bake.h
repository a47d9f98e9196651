// Takes a file's units and axes, and the settings that change them, out of all that it holds. So
// no Model needs a correcting root, and a mesh is right without its Model.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_BAKE_H_
#define CONTENT_COOKER_IMPORTERS_MESH_BAKE_H_

#include "absl/status/statusor.h"
#include "cooker/importers/importer.h"
#include "cooker/importers/mesh/source_model.h"
#include "cooker/importers/mesh/streams.h"
#include "cooker/importers/mesh/vector.h"

namespace content {

// From the file's space to metres with Y up.
struct Conversion {
  double scale = 1;
  Axes axes;

  bool operator==(const Conversion&) const = default;
};

absl::StatusOr<Conversion> ConversionOf(const SourceModel& model, const ModelSettings& settings);

// What converts each node's own space, and so its mesh and its children's places.
using Spaces = std::vector<Conversion>;

// Converts all but the geometries. Nodes that share a mesh or a skin have one space. The nodes must
// form trees. A node that has a mesh as well as a camera or a light may get a child, at the end of
// the list, which points that where it pointed. A value that becomes too large is left infinite,
// here and in BakePrimitive.
void BakeModel(const Conversion& conversion, Spaces spaces, SourceModel& model);

void BakePrimitive(const Conversion& conversion, Primitive& primitive);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_BAKE_H_
