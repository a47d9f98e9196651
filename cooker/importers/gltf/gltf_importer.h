#ifndef CONTENT_COOKER_IMPORTERS_GLTF_GLTF_IMPORTER_H_
#define CONTENT_COOKER_IMPORTERS_GLTF_GLTF_IMPORTER_H_

#include "cooker/importers/importer.h"

namespace content {

// glTF 2.0, as JSON or as GLB, told apart by their content.
absl::StatusOr<ImportResult> ImportGltf(const ImportRequest& request,
                                        const ModelSettings& settings = {});

// Change it whenever the same input would give other bytes.
std::string GltfImporterVersion();

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_GLTF_GLTF_IMPORTER_H_
