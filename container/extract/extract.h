// Cooked assets back to files that other tools open, from the cooked bytes alone.

#ifndef CONTENT_CONTAINER_EXTRACT_EXTRACT_H_
#define CONTENT_CONTAINER_EXTRACT_EXTRACT_H_

#include <string>

#include "absl/status/status.h"
#include "base/diagnostic.h"
#include "container/container.h"

namespace content {

// The path's extension chooses the format; one that does not suit the asset is InvalidArgument,
// and names those that do. The file is replaced whole or not at all.
absl::Status ExtractToFile(const Container& container, const AssetInfo& asset,
                           const std::string& path, Diagnostics* diagnostics = nullptr);

}  // namespace content

#endif  // CONTENT_CONTAINER_EXTRACT_EXTRACT_H_
