#include "container/stack.h"

#include <algorithm>

#include "base/status.h"
#include "base/text.h"
#include "container/digest.h"
#include "format/descriptor.h"
#include "format/unknown_types.h"

namespace content {

void AddLayer(std::shared_ptr<const StoredContainer> content, std::vector<Layer>& layers) {
  Layer added{std::move(content)};
  for (const Layer& layer : layers) {
    for (const ResourceKind kind : kResourceKinds)
      added.row_shift[kind] =
          std::max(added.row_shift[kind], layer.row_shift[kind] + layer.content->RowCount(kind));
  }
  layers.push_back(std::move(added));
}

Stack::Stack(std::vector<Layer> layers, Diagnostics& faults) : layers_(std::move(layers)) {
  for (size_t layer = 0; layer < layers_.size(); ++layer) {
    CheckFit(layer, faults);
    Apply(layer);
  }
  std::vector<AssetInfo> assets;
  assets.reserve(held_.size());
  for (const auto& [key, held] : held_) assets.push_back(*held.asset);
  SortByPath(assets);
  SetAssets(std::move(assets));
}

absl::StatusOr<std::shared_ptr<const Stack>> Stack::Of(std::vector<Layer> layers) {
  Diagnostics faults;
  auto stack = std::make_shared<const Stack>(std::move(layers), faults);
  if (faults.size() > 1)
    faults[0].message += Cat("; and ", Counted(faults.size() - 1, "more fault"));
  RETURN_IF_ERROR(FirstFault(faults));
  return stack;
}

absl::StatusOr<std::shared_ptr<const Stack>> Stack::Mount(const std::vector<std::string>& paths) {
  std::vector<Layer> layers;
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(std::unique_ptr<StoredContainer> content, StoredContainer::Mount(path));
    AddLayer(std::move(content), layers);
  }
  return Of(std::move(layers));
}

std::string Stack::NameBelow(size_t layer) const {
  std::vector<std::string> names(layer);
  for (size_t i = 0; i < layer; ++i) names[i] = layers_[i].content->name();
  return Join(names, " + ");
}

void Stack::CheckFit(size_t layer, Diagnostics& faults) const {
  const StoredContainer& content = *layers_[layer].content;
  const LayerRecord& record = content.layer();
  const auto report = [&](const char* code, std::string message) {
    faults.push_back({Severity::kError, code, content.name(), std::move(message)});
  };
  const std::string below = NameBelow(layer);
  if (record.kind == LayerRecord::Kind::kPatch) {
    const absl::StatusOr<Hash128> digest = Digest();
    if (!digest.ok()) return faults.push_back(ToDiagnostic(digest.status(), below));
    if (*digest == record.before) return;
    return report(
        "wrong-base",
        Cat("it is a patch for content with the digest ", record.before.ToHex(), ", and ",
            layer == 0 ? "nothing is below it" : Cat(below, " has ", digest->ToHex()),
            "; add it as a layer on exactly the paks that it was packed against, in their order, "
            "and below any other DLC or mod"));
  }
  for (const NeededAsset& need : record.needs) {
    const auto found = held_.find(AssetKey::Of(need.path));
    if (found != held_.end() && AreAlike(found->second.asset->type, need.type)) continue;
    report("layer-lacks",
           Cat("it is a layer that needs the ", TypeLabel(need.type), " ", need.path.str(),
               ", and ", layer == 0 ? "nothing is below it" : below + " has none"));
  }
  for (const AssetInfo& asset : content.assets()) {
    const auto found = held_.find(asset.key);
    if (found != held_.end() && !AreAlike(found->second.asset->type, asset.type))
      report("wrong-type", Cat(asset.path.str(), " is a ", TypeLabel(asset.type), ", and a ",
                               TypeLabel(found->second.asset->type), " in ", below));
  }
}

void Stack::Apply(size_t layer) {
  const StoredContainer& content = *layers_[layer].content;
  for (const VirtualPath& path : content.layer().removed) held_.erase(AssetKey::Of(path));
  for (const AssetInfo& asset : content.assets()) {
    const Held old = std::exchange(held_[asset.key], {&asset, layer});
    if (old.asset != nullptr) replaced_.push_back(old);
  }
  applied_ = layer + 1;
  if (content.layer().kind != LayerRecord::Kind::kPatch) return;
  patched_digest_ = content.layer().after;
  first_after_patches_ = applied_;
  replaced_.clear();
}

absl::StatusOr<Hash128> Stack::Digest() const {
  Hash128 digest = patched_digest_;
  for (size_t layer = first_after_patches_; layer < applied_; ++layer) {
    ASSIGN_OR_RETURN(const Hash128 own, layers_[layer].content->Digest());
    digest += own;
  }
  for (const Held& old : replaced_) {
    ASSIGN_OR_RETURN(const Hash128 hash,
                     HashAsset(*layers_[old.layer].content, old.asset->key, old.asset->path));
    digest -= hash;
  }
  return digest;
}

const StoredContainer* Stack::HolderOf(const AssetKey& key) const {
  const auto found = held_.find(key);
  return found == held_.end() ? nullptr : layers_[found->second.layer].content.get();
}

std::string Stack::DescriptorFile(const AssetInfo& asset) const {
  const StoredContainer* holder = HolderOf(asset.key);
  return holder == nullptr ? asset.path.str() : holder->DescriptorFile(asset);
}

absl::StatusOr<Bytes> Stack::ReadDescriptor(const AssetKey& key) const {
  const auto found = held_.find(key);
  if (found == held_.end()) return PositionOf(key).status();
  const Layer& layer = layers_[found->second.layer];
  ASSIGN_OR_RETURN(Bytes descriptor, layer.content->ReadDescriptor(key));
  // A number that the layer lacks must not become one of another layer's.
  return RenumberRows(std::move(descriptor), [&](const RowId& row) {
    return row.index < layer.content->RowCount(row.kind) ? row.index + layer.row_shift[row.kind]
                                                         : UINT32_MAX;
  });
}

absl::StatusOr<std::pair<const StoredContainer*, RowId>> Stack::Locate(const RowId& row) const {
  for (const Layer& layer : layers_) {
    const RowId own{row.kind, row.index - layer.row_shift[row.kind]};
    if (own.index < layer.content->RowCount(row.kind)) return std::pair(layer.content.get(), own);
  }
  return absl::NotFoundError(Cat("no ", row.ToString(), " in ", name()));
}

absl::StatusOr<ResourceRow> Stack::ReadRow(const RowId& row) const {
  ASSIGN_OR_RETURN(const auto place, Locate(row));
  return place.first->ReadRow(place.second);
}

absl::StatusOr<Bytes> Stack::ReadPayload(const RowId& row) const {
  ASSIGN_OR_RETURN(const auto place, Locate(row));
  return place.first->ReadPayload(place.second);
}

absl::StatusOr<Bytes> Stack::ReadPayloadRange(const RowId& row, uint64_t offset,
                                              uint64_t size) const {
  ASSIGN_OR_RETURN(const auto place, Locate(row));
  return place.first->ReadPayloadRange(place.second, offset, size);
}

absl::Status Stack::StreamPayload(const RowId& row, const ChunkSink& sink) const {
  ASSIGN_OR_RETURN(const auto place, Locate(row));
  return place.first->StreamPayload(place.second, sink);
}

}  // namespace content
