#ifndef CONTENT_COOKER_IMPORTERS_ASSIMP_ASSIMP_IMPORTER_H_
#define CONTENT_COOKER_IMPORTERS_ASSIMP_ASSIMP_IMPORTER_H_

#include "cooker/importers/importer.h"

namespace content {

// FBX, OBJ, COLLADA, STL, PLY and 3DS, and any other format of assimp's that a rule gives it.
absl::StatusOr<ImportResult> ImportWithAssimp(const ImportRequest& request,
                                              const ModelSettings& settings = {});

// Change it whenever the same input would give other bytes.
std::string AssimpImporterVersion();

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_ASSIMP_ASSIMP_IMPORTER_H_
