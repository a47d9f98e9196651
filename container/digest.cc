#include "container/digest.h"

#include <map>
#include <set>

#include "base/status.h"
#include "format/descriptor.h"

namespace content {
namespace {

struct HashedAsset {
  AssetInfo info;
  Hash128 hash;
  std::vector<ResourceRow> rows;
};

// With `from_payloads`, what a row says of its payload is not taken on trust.
absl::StatusOr<std::map<VirtualPath, HashedAsset>> HashAssets(const Container& container,
                                                              bool from_payloads) {
  std::map<VirtualPath, HashedAsset> assets;
  std::map<RowId, ResourceRow> known_rows;
  ASSIGN_OR_RETURN(const Listing all, container.ListAll());
  for (const AssetInfo& asset : all.assets) {
    ASSIGN_OR_RETURN(const Bytes descriptor, container.ReadDescriptor(asset.key));
    ASSIGN_OR_RETURN(const References references, ReadReferences(descriptor.view()));
    std::vector<ResourceRow> rows;
    for (const RowId& id : references.rows) {
      if (!known_rows.contains(id)) {
        ASSIGN_OR_RETURN(known_rows[id], ReadHashedRow(container, id));
        if (from_payloads) {
          ASSIGN_OR_RETURN(known_rows[id].hash, container.HashPayload(id));
        }
      }
      rows.push_back(known_rows[id]);
    }
    assets[asset.path] = {asset, ContentHash(asset.path, descriptor.view(), rows), rows};
  }
  return assets;
}

uint64_t NewBytes(const HashedAsset& asset, std::set<std::string>& counted) {
  uint64_t bytes = asset.info.size;
  for (const ResourceRow& row : asset.rows)
    bytes += counted.insert(RowIdentity(row)).second ? row.size : 0;
  return bytes;
}

}  // namespace

absl::StatusOr<ResourceRow> ReadHashedRow(const Container& container, const RowId& id) {
  ASSIGN_OR_RETURN(ResourceRow row, container.ReadRow(id));
  if (row.hash == 0 && row != ResourceRow{}) {
    ASSIGN_OR_RETURN(row.hash, container.HashPayload(id));
  }
  return row;
}

absl::StatusOr<Hash128> HashAsset(const Container& container, const AssetKey& key,
                                  const VirtualPath& path) {
  ASSIGN_OR_RETURN(const Bytes descriptor, container.ReadDescriptor(key));
  ASSIGN_OR_RETURN(const References references, ReadReferences(descriptor.view()));
  std::vector<ResourceRow> rows;
  for (const RowId& id : references.rows) {
    ASSIGN_OR_RETURN(rows.emplace_back(), ReadHashedRow(container, id));
  }
  return ContentHash(path, descriptor.view(), rows);
}

absl::StatusOr<Hash128> ContentDigest(const Container& container) {
  ASSIGN_OR_RETURN(const auto assets, HashAssets(container, false));
  Hash128 digest;
  for (const auto& [path, asset] : assets) digest += asset.hash;
  return digest;
}

absl::StatusOr<Difference> Diff(const Container& before, const Container& after) {
  ASSIGN_OR_RETURN(const auto old_assets, HashAssets(before, true));
  ASSIGN_OR_RETURN(const auto new_assets, HashAssets(after, true));
  Difference difference;
  std::set<std::string> counted;
  for (const auto& [path, asset] : new_assets) {
    const auto old = old_assets.find(path);
    if (old != old_assets.end() && old->second.hash == asset.hash) continue;
    (old == old_assets.end() ? difference.added : difference.changed).push_back(asset.info);
    difference.bytes[asset.info.key] = NewBytes(asset, counted);
  }
  counted.clear();
  for (const auto& [path, asset] : old_assets) {
    if (new_assets.contains(path)) continue;
    difference.removed.push_back(asset.info);
    difference.bytes[asset.info.key] = NewBytes(asset, counted);
  }
  return difference;
}

}  // namespace content
