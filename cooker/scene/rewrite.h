// Changing the paths that a file refers to, and nothing else in it.

#ifndef CONTENT_COOKER_SCENE_REWRITE_H_
#define CONTENT_COOKER_SCENE_REWRITE_H_

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "cooker/scene/document.h"

namespace content {

// The path that a virtual path has now, or nothing if it is as it was.
using Renaming = std::function<std::optional<std::string>(const std::string& path)>;

// These keep the formatting, the comments and the encoding. They give nothing if the file is not
// JSON.
std::optional<std::string> RewriteReferences(DocumentKind kind, std::string_view bytes,
                                             const Renaming& renaming);
std::optional<std::string> RewriteMetaReferences(std::string_view bytes, const Renaming& renaming);

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_REWRITE_H_
