#ifndef CONTENT_COOKER_SCENE_REWRITE_H_
#define CONTENT_COOKER_SCENE_REWRITE_H_

#include <optional>
#include <string>
#include <string_view>

#include "cooker/contract/renaming.h"
#include "cooker/scene/document.h"

namespace content {

// As RenameInJson, for each place where a document of that kind has a reference.
std::optional<std::string> RewriteReferences(DocumentKind kind, std::string_view bytes,
                                             const Renaming& renaming);

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_REWRITE_H_
