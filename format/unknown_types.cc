#include "format/unknown_types.h"

#include "base/diagnostic.h"
#include "base/text.h"

namespace content {

std::string TypeLabel(AssetType type) {
  return IsKnownType(type) ? std::string(AssetTypeName(type))
                           : Cat("type-", static_cast<int>(type));
}

absl::Status UnknownType(AssetType type) {
  return ContentError("unknown-type", Cat("the asset is of type ", static_cast<int>(type),
                                          ", which only a later version of this program can read"));
}

}  // namespace content
