#ifndef CONTENT_COOKER_IMPORTERS_ASSIMP_ASSIMP_READER_H_
#define CONTENT_COOKER_IMPORTERS_ASSIMP_ASSIMP_READER_H_

#include <string>

#include "cooker/importers/importer.h"
#include "cooker/importers/mesh/source_model.h"

namespace content {

// COLLADA, STL, PLY and 3DS, and any other format of assimp's that a rule gives it.
absl::StatusOr<SourceModel> ReadWithAssimp(const ImportRequest& request);

std::string AssimpVersion();

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_ASSIMP_ASSIMP_READER_H_
