// From a model in any format to its assets.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_MODEL_PRODUCTS_H_
#define CONTENT_COOKER_IMPORTERS_MESH_MODEL_PRODUCTS_H_

#include "absl/status/statusor.h"
#include "cooker/importers/importer.h"
#include "cooker/importers/mesh/source_model.h"

namespace content {

// The main product is the default scene; the parts are the other scenes, the meshes and the
// materials. The scale is multiplied into positions and translations, so that a mesh has the right
// size when it is used without its Model.
absl::StatusOr<ImportResult> CookModel(const SourceModel& model, const ModelSettings& settings);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_MODEL_PRODUCTS_H_
