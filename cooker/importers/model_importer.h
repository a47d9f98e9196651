#ifndef CONTENT_COOKER_IMPORTERS_MODEL_IMPORTER_H_
#define CONTENT_COOKER_IMPORTERS_MODEL_IMPORTER_H_

#include <string>

#include "cooker/importers/importer.h"

namespace content {

// Any model but glTF, by its extension. FBX and OBJ have readers of our own, and assimp reads the
// rest.
absl::StatusOr<ImportResult> ImportOtherModel(const ImportRequest& request,
                                              const ModelSettings& settings = {});

// Change it whenever the same input would give other bytes.
std::string OtherModelImporterVersion();

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MODEL_IMPORTER_H_
