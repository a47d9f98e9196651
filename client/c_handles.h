// What the C API's handles are.

#ifndef CONTENT_CLIENT_C_HANDLES_H_
#define CONTENT_CLIENT_C_HANDLES_H_

#include "client/asset_loader.h"
#include "client/content.h"

// NOLINTBEGIN(readability-identifier-naming)
struct content_loader {
  content::AssetLoader loader;
};

struct content_asset {
  content::AssetRef asset;
};
// NOLINTEND(readability-identifier-naming)

namespace content {

// Keeps the message for content_error().
int ToCode(const absl::Status& status);
int ToCode(const absl::StatusOr<SourceId>& added, uint16_t* id);

}  // namespace content

#endif  // CONTENT_CLIENT_C_HANDLES_H_
