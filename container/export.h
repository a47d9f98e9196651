#ifndef CONTENT_CONTAINER_EXPORT_H_
#define CONTENT_CONTAINER_EXPORT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/hash.h"
#include "container/container.h"

namespace content {

// Writes `assets`, which must be closed under dependencies, as a canonical loose root: assets in
// path order, rows in order of first use, no gaps and every digest. Returns its content digest.
//
// The folder appears whole or not at all. It may be absent, empty or an earlier export; anything
// else there is an error, and is left alone.
absl::StatusOr<Hash128> ExportRoot(const Container& container, std::vector<AssetInfo> assets,
                                   const std::string& folder);

}  // namespace content

#endif  // CONTENT_CONTAINER_EXPORT_H_
