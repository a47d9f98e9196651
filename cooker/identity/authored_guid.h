// The GUID that a scene, a prototype or a material holds itself.

#ifndef CONTENT_COOKER_IDENTITY_AUTHORED_GUID_H_
#define CONTENT_COOKER_IDENTITY_AUTHORED_GUID_H_

#include <optional>
#include <string>

#include "format/identifiers.h"

namespace content {

// An empty GUID if the file has none, and nothing if that cannot be told. It takes no memory beyond
// the text.
std::optional<Guid> ReadAuthoredGuid(const std::string& path);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_AUTHORED_GUID_H_
