// Container::List for anything that keeps its assets in path order.

#ifndef CONTENT_CONTAINER_LISTING_H_
#define CONTENT_CONTAINER_LISTING_H_

#include <functional>
#include <string>
#include <vector>

#include "container/container.h"

namespace content {

// Gives up to `limit` assets whose paths are not less than `from`, in order.
using SeekAssets = std::function<std::vector<AssetInfo>(const std::string& from, size_t limit)>;

// Steps over subfolders, so a page costs what it holds and not what lies below it.
Listing ListSorted(const ListQuery& query, const SeekAssets& seek);

absl::StatusOr<Listing> ListEveryPage(
    ListQuery query, const std::function<absl::StatusOr<Listing>(const ListQuery&)>& list);

}  // namespace content

#endif  // CONTENT_CONTAINER_LISTING_H_
