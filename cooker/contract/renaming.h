// Changing the paths that a file refers to, and nothing else in it.

#ifndef CONTENT_COOKER_CONTRACT_RENAMING_H_
#define CONTENT_COOKER_CONTRACT_RENAMING_H_

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_document.h"

namespace content {

// The path that a virtual path has now, or nothing if it is as it was. A folder's ends in a slash.
using Renaming = std::function<std::optional<std::string>(const std::string& path)>;

// Renames those of the values that `find` picks which are strings. It keeps the formatting, the
// comments and the encoding. Gives nothing if the file is not JSON.
std::optional<std::string> RenameInJson(
    std::string_view bytes, const std::function<std::vector<JsonValue>(JsonValue root)>& find,
    const Renaming& renaming);

}  // namespace content

#endif  // CONTENT_COOKER_CONTRACT_RENAMING_H_
