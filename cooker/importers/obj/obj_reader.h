#ifndef CONTENT_COOKER_IMPORTERS_OBJ_OBJ_READER_H_
#define CONTENT_COOKER_IMPORTERS_OBJ_OBJ_READER_H_

#include "cooker/importers/importer.h"
#include "cooker/importers/mesh/source_model.h"

namespace content {

// Wavefront's OBJ with its MTL files. Safe on any input.
absl::StatusOr<SourceModel> ReadObj(const ImportRequest& request);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_OBJ_OBJ_READER_H_
