// The GUID and type of every asset of one generation, in memory, for resolving thousands of paths
// at once. Immutable; the next generation's shares whatever did not change.

#ifndef CONTENT_COOKER_PUBLISH_KEY_TABLE_H_
#define CONTENT_COOKER_PUBLISH_KEY_TABLE_H_

#include <array>
#include <memory>
#include <set>
#include <vector>

#include "index/root_table.h"

namespace content {

class KeyTable {
 public:
  explicit KeyTable(const RootTable& table);
  // As `before`, but with these keys as `table` has them.
  KeyTable(const KeyTable& before, const std::set<AssetKey>& changed, const RootTable& table);

  // The type is kNone for what is not exactly the virtual path of an asset.
  std::vector<AssetIdentity> Find(const std::vector<std::string_view>& paths) const;

 private:
  static constexpr size_t kShards = 1024;
  using Shard = std::vector<AssetIdentity>;  // In the order of keys.

  static size_t ShardOf(const AssetKey& key);

  std::array<std::shared_ptr<const Shard>, kShards> shards_;
};

}  // namespace content

#endif  // CONTENT_COOKER_PUBLISH_KEY_TABLE_H_
