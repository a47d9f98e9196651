#include "client/source_layers.h"

#include <algorithm>

#include "base/status.h"
#include "base/system.h"
#include "base/text.h"
#include "container/mount_table.h"

namespace content {

absl::StatusOr<SourceLayers> SourceLayers::Of(std::shared_ptr<const StoredContainer> base) {
  SourceLayers source;
  source.layers_ = {{base}};
  source.places_ = {""};
  if (base->is_layer()) RETURN_IF_ERROR(Stack::Of(source.layers_).status());
  source.current_ = std::move(base);
  return source;
}

size_t SourceLayers::PositionOf(const std::string& path) const {
  const std::string place = PlaceOf(path);
  const absl::StatusOr<std::string> real = RealPath(path);
  return std::find_if(places_.begin() + 1, places_.end(),
                      [&](const std::string& held) {
                        return held == place || (real.ok() && RealPath(held) == real);
                      }) -
         places_.begin();
}

PakData SourceLayers::WholeFile(const std::string& path) {
  PakData pak;
  pak.path_ = pak.name_ = path;
  return pak;
}

absl::StatusOr<std::unique_ptr<StoredContainer>> SourceLayers::Open(const PakData& pak,
                                                                    bool check_crc) {
  ByteSource file = pak.read_ ? ByteSource(pak.size_.value_or(0), pak.read_) : pak.bytes_;
  if (pak.path_) {
    ASSIGN_OR_RETURN(file, ByteSource::Map(*pak.path_, pak.offset_, pak.size_));
  }
  return StoredContainer::MountPak(pak.name_, file, check_crc);
}

absl::Status SourceLayers::CheckIsSame(const PakData& pak, bool is_base) const {
  const StoredContainer& held = *layers_[is_base ? 0 : PositionOf(pak.name())].content;
  ASSIGN_OR_RETURN(const std::unique_ptr<StoredContainer> given, Open(pak, false));
  ASSIGN_OR_RETURN(const Hash128 old_digest, held.Digest());
  ASSIGN_OR_RETURN(const Hash128 new_digest, given->Digest());
  if (old_digest == new_digest && held.layer().after == given->layer().after)
    return absl::OkStatus();
  return absl::AlreadyExistsError(
      Cat("another pak is mounted under the name ", pak.name(), "; remove that first"));
}

absl::StatusOr<SourceChange> SourceLayers::Add(const PakData& data, bool check_crc) {
  ASSIGN_OR_RETURN(const std::shared_ptr<const StoredContainer> pak, Open(data, check_crc));
  std::vector<Layer> layers = layers_;
  AddLayer(pak, layers);
  ASSIGN_OR_RETURN(SourceChange change, Become(std::move(layers), *pak));
  places_.push_back(PlaceOf(data.name()));
  return change;
}

absl::StatusOr<SourceChange> SourceLayers::Remove(const std::string& path) {
  const auto position = static_cast<ptrdiff_t>(PositionOf(path));
  if (!Has(path)) return absl::NotFoundError(Cat(path, " is no layer of ", current_->name()));
  std::vector<Layer> layers = layers_;
  const std::shared_ptr<const StoredContainer> pak = layers[position].content;
  layers.erase(layers.begin() + position);
  absl::StatusOr<SourceChange> change = Become(std::move(layers), *pak);
  if (!change.ok())
    return absl::FailedPreconditionError(Cat("a layer above needs ", path, ". Without it, ",
                                             std::string(change.status().message())));
  places_.erase(places_.begin() + position);
  return change;
}

absl::StatusOr<SourceChange> SourceLayers::Become(std::vector<Layer> layers,
                                                  const StoredContainer& differing) {
  ASSIGN_OR_RETURN(const std::shared_ptr<const Stack> stack, Stack::Of(layers));
  const auto* before = dynamic_cast<const Stack*>(current_.get());
  SourceChange change{stack, ++generation_};
  const auto compare = [&](const AssetKey& key) {
    const AssetInfo* was = current_->AssetOf(key);
    if (const AssetInfo* is = stack->AssetOf(key)) {
      // A layer above may hide the difference.
      if (before == nullptr || before->HolderOf(key) != stack->HolderOf(key))
        change.changed.push_back(*is);
    } else if (was != nullptr) {
      change.removed.push_back(*was);
    }
  };
  for (const AssetInfo& asset : differing.assets()) compare(asset.key);
  for (const VirtualPath& path : differing.layer().removed) compare(AssetKey::Of(path));
  SortByPath(change.changed);
  layers_ = std::move(layers);
  current_ = stack;
  return change;
}

}  // namespace content
