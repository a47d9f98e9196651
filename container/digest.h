// Comparing content regardless of row numbers, offsets and the order of entries.

#ifndef CONTENT_CONTAINER_DIGEST_H_
#define CONTENT_CONTAINER_DIGEST_H_

#include <map>
#include <vector>

#include "absl/status/statusor.h"
#include "base/hash.h"
#include "container/container.h"

namespace content {

// The row, with its payload's hash computed if none is recorded, so that equal rows mean equal
// bytes.
absl::StatusOr<ResourceRow> ReadHashedRow(const Container& container, const RowId& id);

// An asset's share of the content digest, if it has that path.
absl::StatusOr<Hash128> HashAsset(const Container& container, const AssetKey& key,
                                  const VirtualPath& path);

absl::StatusOr<Hash128> ContentDigest(const Container& container);

// Each list is in path order. A changed asset is described as it is in the second container.
struct Difference {
  std::vector<AssetInfo> added;
  std::vector<AssetInfo> changed;
  std::vector<AssetInfo> removed;
  // Of each of those, before compression: its descriptor, and its payloads but for any that an
  // earlier one has. Removed assets count apart from the others.
  std::map<AssetKey, uint64_t> bytes;

  bool empty() const { return added.empty() && changed.empty() && removed.empty(); }
};

absl::StatusOr<Difference> Diff(const Container& before, const Container& after);

}  // namespace content

#endif  // CONTENT_CONTAINER_DIGEST_H_
