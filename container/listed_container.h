// A container whose list of assets is in memory.

#ifndef CONTENT_CONTAINER_LISTED_CONTAINER_H_
#define CONTENT_CONTAINER_LISTED_CONTAINER_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "container/container.h"

namespace content {

class ListedContainer : public Container {
 public:
  absl::StatusOr<std::vector<std::optional<AssetInfo>>> Resolve(
      const std::vector<std::string>& names) const override;
  absl::StatusOr<Listing> List(const ListQuery& query) const override;

  // In path order.
  const std::vector<AssetInfo>& assets() const { return assets_; }
  // Null if it has none of that key.
  const AssetInfo* AssetOf(const AssetKey& key) const;

 protected:
  void SetAssets(std::vector<AssetInfo> assets);
  absl::StatusOr<size_t> PositionOf(const AssetKey& key) const;

 private:
  std::vector<AssetInfo>::const_iterator LowerBound(const std::string& path) const;

  std::vector<AssetInfo> assets_;
  std::map<AssetKey, size_t> positions_;
};

}  // namespace content

#endif  // CONTENT_CONTAINER_LISTED_CONTAINER_H_
