// What a container has of one asset, apart from its larger payloads.

#ifndef CONTENT_CONTAINER_ASSET_PARTS_H_
#define CONTENT_CONTAINER_ASSET_PARTS_H_

#include <optional>
#include <vector>

#include "container/container.h"

namespace content {

struct AssetParts {
  AssetInfo info;
  Bytes descriptor;
  References references;
  std::vector<ResourceRow> rows;               // One for each of its references' rows.
  std::vector<std::optional<Bytes>> payloads;  // None, or one for each.

  // The assets that are loaded with it, with repeats.
  std::vector<AssetHandle> StrongNeeds() const;
};

absl::StatusOr<AssetParts> ReadParts(const Container& container, const AssetKey& key);

}  // namespace content

#endif  // CONTENT_CONTAINER_ASSET_PARTS_H_
