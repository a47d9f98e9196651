// Which of glTF's versions, extensions and features are cooked.

#ifndef CONTENT_COOKER_IMPORTERS_GLTF_SUPPORT_H_
#define CONTENT_COOKER_IMPORTERS_GLTF_SUPPORT_H_

#include <optional>

#include "absl/status/status.h"
#include "base/diagnostic.h"
#include "cooker/importers/gltf/document.h"

namespace content::gltf {

// Refuses a file that cannot be read correctly: another version, or a required extension.
absl::Status CheckSupported(const Property& root);

// One note that lists all that the file holds and the cooked assets do not.
std::optional<Diagnostic> NoteUncooked(const Property& root);

}  // namespace content::gltf

#endif  // CONTENT_COOKER_IMPORTERS_GLTF_SUPPORT_H_
