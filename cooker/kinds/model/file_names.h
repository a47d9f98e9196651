// The paths that a model in a text format has of other files.

#ifndef CONTENT_COOKER_KINDS_MODEL_FILE_NAMES_H_
#define CONTENT_COOKER_KINDS_MODEL_FILE_NAMES_H_

#include <optional>
#include <string>
#include <string_view>

#include "cooker/contract/renaming.h"

namespace content {

// A Kind's `rename_files`, for glTF, OBJ, MTL and Collada.
std::optional<std::string> RenameModelFiles(std::string_view path, std::string_view bytes,
                                            const Renaming& renaming);

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_MODEL_FILE_NAMES_H_
