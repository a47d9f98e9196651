// Which assets go into a pak or an export: the chosen ones, and what they need.

#ifndef CONTENT_CONTAINER_SHIPMENT_H_
#define CONTENT_CONTAINER_SHIPMENT_H_

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "container/stack.h"

namespace content {

struct ShippedAsset {
  AssetInfo info;
  Hash128 content;  // Its share of the content digest.
  std::vector<AssetHandle> needs;
  std::vector<std::pair<RowId, ResourceRow>> rows;
  // Of the descriptor with zeros for its rows' numbers. Only a small one is held.
  Hash128 descriptor_hash;
  std::string descriptor;
};

struct Shipment {
  struct LeftOut {
    AssetInfo asset;
    std::vector<std::string> users;
  };

  std::vector<ShippedAsset> assets;      // In path order.
  std::map<AssetKey, LeftOut> left_out;  // What they need, and is not among them.
  LayerRecord layer;
  size_t replaced = 0;  // How many of them the stack below has in another version.

  std::vector<AssetInfo> Infos() const;
};

// Reads the chosen assets, and all that they need but for what `leaves_out` and what lies below
// that. `all` is the container's whole listing.
absl::StatusOr<Shipment> Gather(const Container& container, const std::vector<AssetInfo>& all,
                                std::vector<AssetInfo> chosen,
                                const std::function<bool(const AssetInfo&)>& leaves_out,
                                size_t threads);

// Makes it what turns `base` into exactly this content.
absl::Status MakePatch(const Stack& base, Shipment& shipment);

// The paths that a patch removes though `container` has them, but for those which the base held
// only for the sake of an asset that stays.
absl::StatusOr<std::vector<std::string>> FindRemovedByChoice(const Container& container,
                                                             const Stack& base,
                                                             const Shipment& patch);

// Makes it a DLC or a mod, which needs whatever was left out. With a `base`, that includes each
// asset that is the same there.
absl::Status MakeAddOn(const Stack* base, Shipment& shipment);

// Reports where a DLC was cooked with other versions of what it needs than `base` has.
absl::Status CompareNeeds(const Container& container, const Stack& base, const Shipment& shipment,
                          Diagnostics& diagnostics);

// Reports the copies that those of `holders`, which are in `held_in`, have of what the layer
// replaces.
absl::Status FindOutdatedCopies(const Container& container, const Stack& base,
                                const Shipment& shipment, const Container& held_in,
                                const std::vector<AssetInfo>& holders,
                                const std::function<void(std::string message)>& report);

// As a pak of version 2 stores it.
absl::StatusOr<Bytes> ReadUnnumbered(const Container& container, const AssetKey& key);

}  // namespace content

#endif  // CONTENT_CONTAINER_SHIPMENT_H_
