// A later version of the cooker may write types of asset that this one does not know. Each has the
// frame that all but a Model have, so it can still be listed, followed, compared and packed.

#ifndef CONTENT_FORMAT_UNKNOWN_TYPES_H_
#define CONTENT_FORMAT_UNKNOWN_TYPES_H_

#include <string>

#include "absl/status/status.h"
#include "format/blob.h"

namespace content {

// Whether any version may use the number.
inline bool IsTypeNumber(AssetType type) {
  return type != AssetType::kNone && static_cast<int>(type) < 128;
}
inline bool IsKnownType(AssetType type) { return !AssetTypeName(type).empty(); }

// For people: its name, or such as "type-99".
std::string TypeLabel(AssetType type);

// The ContentError for a request to decode one.
absl::Status UnknownType(AssetType type);

}  // namespace content

#endif  // CONTENT_FORMAT_UNKNOWN_TYPES_H_
