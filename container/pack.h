// Writes a pak of version 1.

#ifndef CONTENT_CONTAINER_PACK_H_
#define CONTENT_CONTAINER_PACK_H_

#include <functional>
#include <string>
#include <vector>

#include "base/file_system.h"
#include "base/hash.h"
#include "container/container.h"

namespace content {

// In bytes before compression. It is called from one thread at a time.
using PackProgress = std::function<void(uint64_t done, uint64_t total)>;

// Writes `assets`, which must be closed under dependencies, as a canonical pak. Returns its content
// digest.
absl::StatusOr<Hash128> WritePak(const Container& container, std::vector<AssetInfo> assets,
                                 const std::string& path, const PackProgress& progress = nullptr);

// The file appears whole or not at all, and replaces nothing but an earlier pak.
absl::Status ReplacePak(const std::string& path,
                        const std::function<absl::Status(const File& file)>& write);

}  // namespace content

#endif  // CONTENT_CONTAINER_PACK_H_
