#include "cooker/publish/key_table.h"

#include <algorithm>

namespace content {
namespace {

// Keys are hashes, so the bits after those that chose the shard say about where one is.
size_t GuessPlace(const std::vector<AssetIdentity>& shard, const AssetKey& key) {
  return ((key.bytes[1] & 63U) << 8 | key.bytes[2]) * shard.size() >> 14;
}

size_t PlaceIn(const std::vector<AssetIdentity>& shard, const AssetKey& key) {
  size_t at = GuessPlace(shard, key);
  while (at > 0 && shard[at - 1].key >= key) --at;
  while (at < shard.size() && shard[at].key < key) ++at;
  return at;
}
}  // namespace

size_t KeyTable::ShardOf(const AssetKey& key) { return key.bytes[0] << 2 | key.bytes[1] >> 6; }

KeyTable::KeyTable(const RootTable& table) {
  std::vector<Shard> shards(kShards);
  table.ForEachIdentity(
      [&](const AssetIdentity& asset) { shards[ShardOf(asset.key)].push_back(asset); });
  for (size_t i = 0; i < kShards; ++i) {
    std::sort(shards[i].begin(), shards[i].end(),
              [](const AssetIdentity& a, const AssetIdentity& b) { return a.key < b.key; });
    shards_[i] = std::make_shared<const Shard>(shards[i]);
  }
}

KeyTable::KeyTable(const KeyTable& before, const std::set<AssetKey>& changed,
                   const RootTable& table)
    : shards_(before.shards_) {
  for (const AssetKey& key : changed) {
    Shard shard = *shards_[ShardOf(key)];
    auto place = shard.begin() + static_cast<ptrdiff_t>(PlaceIn(shard, key));
    if (place != shard.end() && place->key == key) place = shard.erase(place);
    if (const std::optional<AssetRecord> asset = table.Find(key))
      shard.insert(place, {key, asset->guid, asset->type});
    shards_[ShardOf(key)] = std::make_shared<const Shard>(shard);
  }
}

std::vector<AssetIdentity> KeyTable::Find(const std::vector<std::string_view>& paths) const {
  std::vector<AssetIdentity> found(paths.size());
  // In two passes, so that the waits for memory overlap.
  for (size_t i = 0; i < paths.size(); ++i) {
    const AssetKey& key = found[i].key = AssetKey::Of(VirtualPath::Trusted(std::string(paths[i])));
    const Shard& shard = *shards_[ShardOf(key)];
    __builtin_prefetch(shard.data() + GuessPlace(shard, key));
  }
  for (AssetIdentity& asset : found) {
    const Shard& shard = *shards_[ShardOf(asset.key)];
    const size_t at = PlaceIn(shard, asset.key);
    asset = at < shard.size() && shard[at].key == asset.key ? shard[at] : AssetIdentity{};
  }
  return found;
}

}  // namespace content
