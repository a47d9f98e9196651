// The GUID that a scene, a prototype or a material holds itself.

#ifndef CONTENT_COOKER_PROJECT_AUTHORED_GUID_H_
#define CONTENT_COOKER_PROJECT_AUTHORED_GUID_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "format/identifiers.h"

namespace content {

// Documents are read whole, in the cooker's own process, so they have a size limit of their own.
absl::StatusOr<std::string> ReadDocumentFile(const std::string& path);

// An empty GUID if the file has none, and nothing if that cannot be told.
std::optional<Guid> ReadAuthoredGuid(const std::string& path);

}  // namespace content

#endif  // CONTENT_COOKER_PROJECT_AUTHORED_GUID_H_
