// What is said of a name that no source has.

#ifndef CONTENT_CONTAINER_MISSING_ASSET_H_
#define CONTENT_CONTAINER_MISSING_ASSET_H_

#include "container/virtual_path_resolver.h"

namespace content {

absl::Status MissingAsset(std::string_view name, const std::vector<MountedSource>& sources);

}  // namespace content

#endif  // CONTENT_CONTAINER_MISSING_ASSET_H_
