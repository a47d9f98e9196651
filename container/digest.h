// Comparing content regardless of row numbers, offsets and the order of entries.

#ifndef CONTENT_CONTAINER_DIGEST_H_
#define CONTENT_CONTAINER_DIGEST_H_

#include <vector>

#include "absl/status/statusor.h"
#include "base/hash.h"
#include "container/container.h"

namespace content {

// The row, with its payload's hash computed if none is recorded, so that equal rows mean equal
// bytes.
absl::StatusOr<ResourceRow> ReadHashedRow(const Container& container, const RowId& id);

absl::StatusOr<Hash128> ContentDigest(const Container& container);

// Each list is in path order. A changed asset is described as it is in the second container.
struct Difference {
  std::vector<AssetInfo> added;
  std::vector<AssetInfo> changed;
  std::vector<AssetInfo> removed;

  bool empty() const { return added.empty() && changed.empty() && removed.empty(); }
};

absl::StatusOr<Difference> Diff(const Container& before, const Container& after);

}  // namespace content

#endif  // CONTENT_CONTAINER_DIGEST_H_
