#include "container/listing.h"

#include <algorithm>
#include <cstdint>

#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

// A prefix that names a folder means what is in it, and not its siblings with longer names.
std::string EffectivePrefix(const std::string& given, const SeekAssets& seek) {
  std::string prefix = ToNfc(given.empty() ? "/" : given);
  if (prefix.ends_with('/')) return prefix;
  const std::vector<AssetInfo> first = seek(prefix + "/", 1);
  return !first.empty() && first[0].path.str().starts_with(prefix + "/") ? prefix + "/" : prefix;
}

// The least text that sorts after an asset's path, or after everything in a folder.
std::string Successor(const std::string& entry) {
  return entry.ends_with('/') ? entry.substr(0, entry.size() - 1) + static_cast<char>('/' + 1)
                              : entry + '\1';
}

}  // namespace

Listing ListSorted(const ListQuery& query, const SeekAssets& seek) {
  const std::string prefix = EffectivePrefix(query.prefix, seek);
  const size_t limit = std::clamp<size_t>(query.limit, 1, UINT32_MAX);
  Listing listing;
  std::string last = query.after;
  while (true) {
    std::vector<AssetInfo> batch = seek(last.empty() ? prefix : std::max(prefix, Successor(last)),
                                        query.recursive ? limit + 1 : 8);
    if (batch.empty()) return listing;
    for (AssetInfo& asset : batch) {
      const std::string& path = asset.path.str();
      if (!path.starts_with(prefix)) return listing;
      if (listing.assets.size() + listing.folders.size() == limit) {
        listing.next = last;
        return listing;
      }
      const size_t slash = query.recursive ? std::string::npos : path.find('/', prefix.size());
      if (slash != std::string::npos) {
        last = listing.folders.emplace_back(path.substr(0, slash + 1));
        break;
      }
      last = path;
      listing.assets.push_back(std::move(asset));
    }
  }
}

absl::StatusOr<Listing> ListEveryPage(
    ListQuery query, const std::function<absl::StatusOr<Listing>(const ListQuery&)>& list) {
  Listing all;
  do {
    ASSIGN_OR_RETURN(Listing page, list(query));
    std::move(page.assets.begin(), page.assets.end(), std::back_inserter(all.assets));
    std::move(page.folders.begin(), page.folders.end(), std::back_inserter(all.folders));
    query.after = page.next;
  } while (!query.after.empty());
  return all;
}

}  // namespace content
