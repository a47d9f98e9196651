#include "container/listed_container.h"

#include <algorithm>

#include "base/text.h"
#include "container/listing.h"

namespace content {

void ListedContainer::SetAssets(std::vector<AssetInfo> assets) {
  assets_ = std::move(assets);
  for (const AssetInfo& asset : assets_) positions_.emplace(asset.key, positions_.size());
}

absl::StatusOr<size_t> ListedContainer::PositionOf(const AssetKey& key) const {
  const auto found = positions_.find(key);
  if (found == positions_.end())
    return absl::NotFoundError(Cat("no asset ", key.ToString(), " in ", name()));
  return found->second;
}

std::vector<AssetInfo>::const_iterator ListedContainer::LowerBound(const std::string& path) const {
  return std::partition_point(assets_.begin(), assets_.end(),
                              [&](const AssetInfo& asset) { return asset.path.str() < path; });
}

absl::StatusOr<std::vector<std::optional<AssetInfo>>> ListedContainer::Resolve(
    const std::vector<std::string>& names) const {
  std::vector<std::optional<AssetInfo>> found(names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    if (const auto key = AssetKey::Parse(names[i])) {
      if (const auto position = positions_.find(*key); position != positions_.end())
        found[i] = assets_[position->second];
    } else if (const auto at = LowerBound(ToNfc(names[i]));
               at != assets_.end() && at->path.str() == ToNfc(names[i])) {
      found[i] = *at;
    }
  }
  return found;
}

absl::StatusOr<Listing> ListedContainer::List(const ListQuery& query) const {
  return ListSorted(query, [&](const std::string& from, size_t limit) {
    const auto first = LowerBound(from);
    return std::vector(
        first, first + static_cast<ptrdiff_t>(std::min<size_t>(limit, assets_.end() - first)));
  });
}

const AssetInfo* ListedContainer::AssetOf(const AssetKey& key) const {
  const auto found = positions_.find(key);
  return found == positions_.end() ? nullptr : &assets_[found->second];
}

}  // namespace content
