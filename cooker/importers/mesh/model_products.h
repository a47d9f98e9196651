// From a model in any format to its assets.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_MODEL_PRODUCTS_H_
#define CONTENT_COOKER_IMPORTERS_MESH_MODEL_PRODUCTS_H_

#include "absl/status/statusor.h"
#include "cooker/importers/importer.h"
#include "cooker/importers/mesh/source_model.h"

namespace content {

// The main product is the default scene; the parts are the other scenes, the meshes, materials,
// skeletons and clips. All are in metres with Y up.
absl::StatusOr<ImportResult> CookModel(SourceModel model, const ModelSettings& settings);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_MODEL_PRODUCTS_H_
