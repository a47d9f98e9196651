#ifndef CONTENT_CONTAINER_PACK_H_
#define CONTENT_CONTAINER_PACK_H_

#include <string>
#include <vector>

#include "base/hash.h"
#include "container/container.h"

namespace content {

// Writes `assets`, which must be closed under dependencies, as a canonical pak. Returns its content
// digest. The file appears whole or not at all, and replaces nothing but an earlier pak.
absl::StatusOr<Hash128> WritePak(const Container& container, std::vector<AssetInfo> assets,
                                 const std::string& path);

}  // namespace content

#endif  // CONTENT_CONTAINER_PACK_H_
