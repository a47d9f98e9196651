#ifndef CONTENT_COOKER_IMPORTERS_FBX_FBX_READER_H_
#define CONTENT_COOKER_IMPORTERS_FBX_FBX_READER_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "cooker/importers/mesh/source_model.h"

namespace content {

// FBX 7, as text or as binary in either byte order. Safe on any input.
absl::StatusOr<SourceModel> ReadFbx(std::string_view bytes);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_FBX_FBX_READER_H_
