// The one form that exports and paks have: assets in path order, and rows in order of first use.

#ifndef CONTENT_CONTAINER_CANONICAL_H_
#define CONTENT_CONTAINER_CANONICAL_H_

#include <string>
#include <vector>

#include "base/file_system.h"
#include "base/hash.h"
#include "container/container.h"

namespace content {

struct CanonicalContent {
  struct Row {
    RowId from;  // In the container that it was taken from.
    ResourceRow fields;
  };

  std::vector<AssetInfo> assets;
  std::vector<std::string> descriptors;  // One for each, with the new row numbers.
  PerKind<std::vector<Row>> rows;        // From row 1.
  Hash128 digest;
};

// `assets` must be closed under dependencies, and may have repeats.
absl::StatusOr<CanonicalContent> Canonicalise(const Container& container,
                                              std::vector<AssetInfo> assets);

// Gives `sink` one kind's payloads, row 0's first, each aligned as if the first byte lay at
// `start`. Checks their hashes, and returns the table.
absl::StatusOr<std::string> WritePayloads(const Container& container,
                                          const CanonicalContent& content, ResourceKind kind,
                                          uint64_t start, const ChunkSink& sink);

}  // namespace content

#endif  // CONTENT_CONTAINER_CANONICAL_H_
