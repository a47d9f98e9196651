// One asset, from its descriptor to its decoded value. The steps may be on different threads.

#ifndef CONTENT_CLIENT_ASSET_READING_H_
#define CONTENT_CLIENT_ASSET_READING_H_

#include <atomic>
#include <map>
#include <memory>
#include <vector>

#include "client/asset.h"
#include "client/batch_reader.h"

namespace content {

// How much of an asset is wanted, or is there.
struct Detail {
  uint32_t largest_mip_side = UINT32_MAX;
  uint32_t finest_lod = 0;
  bool is_paged_in = false;

  bool Covers(const Detail& other) const { return Either(other) == *this; }
  Detail Either(const Detail& other) const;
  Detail Both(const Detail& other) const;
  bool operator==(const Detail&) const = default;
};

// Every Asset that a loader gives is one of these.
struct LoadedAsset : Asset {
  std::vector<AssetKey> needs;  // Each once, in the order in which to read them.
  Detail own;
  Detail with_needs;
  // The last of its source's changes that it is known to have outlived.
  mutable std::atomic<uint64_t> current_as_of = 0;

  static const LoadedAsset& Of(const Asset& asset) {
    return static_cast<const LoadedAsset&>(asset);
  }
};

using Decoders = std::map<AssetType, Decoder>;

struct ReadOrder {
  AssetKey key;
  SourceId source = 0;
  Detail detail;
  std::vector<Resource> earlier;  // Of the same version with less detail, if that is in memory.
  std::shared_ptr<const Decoders> decoders;
};

class AssetReading {
 public:
  AssetReading(ReadOrder order, AssetParts parts);

  // What has yet to be read. Each is to be supplied, by its position here.
  const std::vector<PayloadRange>& missing() const { return missing_; }
  void Supply(size_t position, Bytes bytes) { supplied_[position] = std::move(bytes); }

  // A failure names the asset, and `place`.
  absl::StatusOr<std::shared_ptr<LoadedAsset>> Decode(const std::string& place) &&;

 private:
  std::vector<uint32_t> SizesWanted();
  absl::Status JoinSupplied();

  ReadOrder order_;
  std::shared_ptr<LoadedAsset> asset_;
  std::vector<PayloadRange> missing_;
  std::vector<size_t> resource_of_;  // For each of those.
  std::vector<Bytes> supplied_;
};

// All the steps.
absl::StatusOr<std::shared_ptr<LoadedAsset>> ReadAndDecode(const MountedSource& source,
                                                           ReadOrder order);

}  // namespace content

#endif  // CONTENT_CLIENT_ASSET_READING_H_
