// assimp trusts counts, and takes some files that were cut off for smaller models.

#ifndef CONTENT_COOKER_IMPORTERS_ASSIMP_WHOLE_FILE_H_
#define CONTENT_COOKER_IMPORTERS_ASSIMP_WHOLE_FILE_H_

#include <string_view>

#include "absl/status/statusor.h"

namespace content::assimp {

// Refuses a COLLADA, STL, PLY or 3DS file that does not hold what it announces. Gives the part of
// the file that assimp should see. Safe on any input.
absl::StatusOr<std::string_view> WholeFile(std::string_view file, std::string_view extension);

}  // namespace content::assimp

#endif  // CONTENT_COOKER_IMPORTERS_ASSIMP_WHOLE_FILE_H_
