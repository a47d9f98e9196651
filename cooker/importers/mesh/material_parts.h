#ifndef CONTENT_COOKER_IMPORTERS_MESH_MATERIAL_PARTS_H_
#define CONTENT_COOKER_IMPORTERS_MESH_MATERIAL_PARTS_H_

#include <vector>

#include "cooker/importers/mesh/draft.h"
#include "cooker/importers/mesh/source_model.h"

namespace content {

// Adds every material, and each use that they make of an image. Returns the materials' handles in
// order, followed by the default material's if a primitive needs it.
std::vector<AssetHandle> AddMaterialParts(const SourceModel& model, Draft& draft);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_MATERIAL_PARTS_H_
