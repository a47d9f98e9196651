#include "container/shipment.h"

#include <algorithm>
#include <set>

#include "base/parallel.h"
#include "base/status.h"
#include "base/text.h"
#include "container/digest.h"
#include "container/flattened.h"
#include "format/descriptor.h"
#include "format/mesh.h"

namespace content {
namespace {

absl::StatusOr<Bytes> Unnumbered(Bytes descriptor) {
  return RenumberRows(std::move(descriptor), [](const RowId& /*row*/) { return 0; });
}

absl::Status ReadAsset(const Container& container, ShippedAsset& asset) {
  constexpr size_t kLargestHeld = 4096;
  ASSIGN_OR_RETURN(Bytes descriptor, container.ReadDescriptor(asset.info.key));
  ASSIGN_OR_RETURN(const References references, ReadReferences(descriptor.view()));
  ASSIGN_OR_RETURN(asset.needs, DependenciesOf(asset.info.path, descriptor.view()));
  std::vector<ResourceRow> rows;
  for (const RowId& id : references.rows) {
    ASSIGN_OR_RETURN(rows.emplace_back(), ReadHashedRow(container, id));
    asset.rows.emplace_back(id, rows.back());
  }
  asset.content = ContentHash(asset.info.path, descriptor.view(), rows);
  ASSIGN_OR_RETURN(descriptor, Unnumbered(std::move(descriptor)));
  asset.descriptor_hash = HashBytes(descriptor.view());
  if (descriptor.size() <= kLargestHeld) asset.descriptor = descriptor.view();
  return absl::OkStatus();
}

// Takes out the assets that are the same in `base`, and gives them.
absl::StatusOr<std::map<AssetKey, AssetInfo>> TakeUnchanged(const Stack& base, Shipment& shipment) {
  std::map<AssetKey, AssetInfo> unchanged;
  for (const ShippedAsset& asset : shipment.assets) {
    const StoredContainer* holder = base.HolderOf(asset.info.key);
    if (holder == nullptr) continue;
    ASSIGN_OR_RETURN(const Hash128 there, HashAsset(*holder, asset.info.key, asset.info.path));
    if (there == asset.content) {
      unchanged.emplace(asset.info.key, asset.info);
    } else {
      ++shipment.replaced;
    }
  }
  std::erase_if(shipment.assets,
                [&](const ShippedAsset& asset) { return unchanged.contains(asset.info.key); });
  return unchanged;
}

absl::StatusOr<size_t> CountSubmeshes(const Container& container, const AssetInfo& asset) {
  if (asset.type != AssetType::kMesh) return 0;
  ASSIGN_OR_RETURN(const Bytes descriptor, container.ReadDescriptor(asset.key));
  ASSIGN_OR_RETURN(const Mesh mesh, DecodeMesh(descriptor.view()));
  return mesh.submeshes.size();
}

}  // namespace

absl::StatusOr<Bytes> ReadUnnumbered(const Container& container, const AssetKey& key) {
  ASSIGN_OR_RETURN(Bytes descriptor, container.ReadDescriptor(key));
  return Unnumbered(std::move(descriptor));
}

std::vector<AssetInfo> Shipment::Infos() const {
  std::vector<AssetInfo> infos;
  infos.reserve(assets.size());
  for (const ShippedAsset& asset : assets) infos.push_back(asset.info);
  return infos;
}

absl::StatusOr<Shipment> Gather(const Container& container, const std::vector<AssetInfo>& all,
                                std::vector<AssetInfo> chosen,
                                const std::function<bool(const AssetInfo&)>& leaves_out,
                                size_t threads) {
  std::map<AssetKey, const AssetInfo*> known;
  for (const AssetInfo& asset : all) known[asset.key] = &asset;
  Shipment shipment;
  std::vector<ShippedAsset>& assets = shipment.assets;
  std::set<AssetKey> taken;
  for (AssetInfo& asset : chosen) {
    if (taken.insert(asset.key).second) assets.push_back({std::move(asset)});
  }
  for (size_t begin = 0, end = 0; (begin = std::exchange(end, assets.size())) < end;) {
    RETURN_IF_ERROR(InOrder(end - begin, threads,
                            [&](size_t i) { return ReadAsset(container, assets[begin + i]); }));
    for (size_t i = begin; i < end; ++i) {
      const std::string user = assets[i].info.path.str();
      for (const AssetHandle& need : std::vector(assets[i].needs)) {
        if (taken.contains(need.key)) continue;
        const auto found = known.find(need.key);
        if (found == known.end())
          return ContentError("closure", Cat(user, " needs ", need.key.ToString(),
                                             ", which is not in ", container.name()));
        if (leaves_out(*found->second)) {
          shipment.left_out.try_emplace(need.key, Shipment::LeftOut{*found->second})
              .first->second.users.push_back(user);
        } else {
          taken.insert(need.key);
          assets.push_back({*found->second});
        }
      }
    }
  }
  std::sort(assets.begin(), assets.end(),
            [](const ShippedAsset& a, const ShippedAsset& b) { return a.info.path < b.info.path; });
  return shipment;
}

absl::Status MakePatch(const Stack& base, Shipment& shipment) {
  LayerRecord& layer = shipment.layer = {LayerRecord::Kind::kPatch};
  ASSIGN_OR_RETURN(layer.before, base.Digest());
  std::set<AssetKey> kept;
  for (const ShippedAsset& asset : shipment.assets) {
    layer.after += asset.content;
    kept.insert(asset.info.key);
  }
  for (const AssetInfo& asset : base.assets()) {
    if (!kept.contains(asset.key)) layer.removed.push_back(asset.path);
  }
  return TakeUnchanged(base, shipment).status();
}

absl::StatusOr<std::vector<std::string>> FindRemovedByChoice(const Container& container,
                                                             const Stack& base,
                                                             const Shipment& patch) {
  std::vector<std::string> paths;
  for (const VirtualPath& path : patch.layer.removed) paths.push_back(path.str());
  ASSIGN_OR_RETURN(const auto here, container.Resolve(paths));
  std::set<AssetKey> left;
  for (const std::optional<AssetInfo>& asset : here) {
    if (asset) left.insert(asset->key);
  }
  std::set<AssetKey> unreached;
  for (const VirtualPath& path : patch.layer.removed) unreached.insert(AssetKey::Of(path));
  std::vector<const AssetInfo*> to_read;
  for (const AssetInfo& asset : base.assets()) {
    if (!unreached.contains(asset.key)) to_read.push_back(&asset);
  }
  for (size_t i = 0; i < to_read.size() && !left.empty(); ++i) {
    ASSIGN_OR_RETURN(const Bytes descriptor, base.ReadDescriptor(to_read[i]->key));
    ASSIGN_OR_RETURN(const auto needs, DependenciesOf(to_read[i]->path, descriptor.view()));
    for (const AssetHandle& need : needs) {
      left.erase(need.key);
      if (unreached.erase(need.key) != 0 && base.AssetOf(need.key) != nullptr)
        to_read.push_back(base.AssetOf(need.key));
    }
  }
  std::erase_if(paths, [&](const std::string& path) {
    return !left.contains(AssetKey::Of(VirtualPath::Trusted(path)));
  });
  return paths;
}

absl::Status MakeAddOn(const Stack* base, Shipment& shipment) {
  std::map<AssetKey, AssetInfo> below;
  if (base != nullptr) {
    ASSIGN_OR_RETURN(below, TakeUnchanged(*base, shipment));
  }
  for (const auto& [key, left] : shipment.left_out) below.emplace(key, left.asset);
  std::map<VirtualPath, AssetType> needs;
  for (const ShippedAsset& asset : shipment.assets) {
    for (const AssetHandle& need : asset.needs) {
      if (const auto found = below.find(need.key); found != below.end())
        needs.emplace(found->second.path, found->second.type);
    }
  }
  shipment.layer = {LayerRecord::Kind::kAddOn};
  for (const auto& [path, type] : needs) shipment.layer.needs.push_back({path, type});
  return absl::OkStatus();
}

absl::Status FindOutdatedCopies(const Container& container, const Stack& base,
                                const Shipment& shipment, const Container& held_in,
                                const std::vector<AssetInfo>& holders,
                                const std::function<void(std::string message)>& report) {
  if (shipment.replaced == 0) return absl::OkStatus();
  std::set<AssetKey> shipped;
  for (const ShippedAsset& asset : shipment.assets) shipped.insert(asset.info.key);
  const auto after = [&](const AssetKey& key) -> std::optional<std::string> {
    if (!shipped.contains(key)) return std::nullopt;
    return std::string(container.ReadDescriptor(key).value_or(Bytes()).view());
  };
  ASSIGN_OR_RETURN(const Copies copies, FindCopies(held_in, holders));
  for (const auto& [key, paths] : copies) {
    const AssetInfo* old = base.AssetOf(key);
    if (old == nullptr || (!shipped.contains(key) && old->type != AssetType::kModel)) continue;
    const std::string outdated = DescribeOutdatedCopies(base, *old, paths, after);
    if (!outdated.empty()) report(Cat("it replaces ", old->path.str(), ", but ", outdated));
  }
  return absl::OkStatus();
}

absl::Status CompareNeeds(const Container& container, const Stack& base, const Shipment& shipment,
                          Diagnostics& diagnostics) {
  std::vector<std::string> changed;
  for (const NeededAsset& need : shipment.layer.needs) {
    const AssetInfo here{need.path, AssetKey::Of(need.path), need.type};
    const AssetInfo* there = base.AssetOf(here.key);
    bool fits = there != nullptr && AreAlike(there->type, here.type);
    if (fits) {
      ASSIGN_OR_RETURN(const Hash128 ours, HashAsset(container, here.key, here.path));
      ASSIGN_OR_RETURN(const Hash128 theirs, HashAsset(base, here.key, here.path));
      if (ours == theirs) continue;
      ASSIGN_OR_RETURN(const size_t our_slots, CountSubmeshes(container, here));
      ASSIGN_OR_RETURN(const size_t their_slots, CountSubmeshes(base, here));
      fits = our_slots == their_slots;
    }
    if (fits) {
      changed.push_back(need.path.str());
      continue;
    }
    diagnostics.push_back(
        {Severity::kError, "layer-lacks", base.name(),
         Cat("the layer needs ", need.path.str(),
             ", which is missing here, or has another type or count of submeshes; "
             "pack a patch first, and give that as a base too")});
  }
  if (!changed.empty())
    diagnostics.push_back({Severity::kWarning, "base-differs", base.name(),
                           Cat("the layer will use the older ", SomeOf(changed),
                               " from here; a patch brings the changes since")});
  return absl::OkStatus();
}

}  // namespace content
