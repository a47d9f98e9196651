#include "client/dropped_assets.h"

namespace content {
namespace {

uint64_t SizeOf(const Asset& asset) {
  uint64_t size = asset.descriptor.size();
  for (const Resource& resource : asset.resources) size += resource.bytes.size();
  return size;
}

}  // namespace

AssetRef DroppedAssets::Lend(std::shared_ptr<LoadedAsset> asset) {
  if (budget_ == 0) return asset;
  const Asset* lent = asset.get();
  return {lent, [asset = std::move(asset), weak = weak_from_this()](const Asset* /*lent*/) mutable {
            asset->dependencies.clear();
            if (const std::shared_ptr<DroppedAssets> cache = weak.lock())
              cache->Keep(std::move(asset));
            asset = nullptr;
          }};
}

// Assets are destroyed outside the lock, since a decoder's value may hold a handle.
void DroppedAssets::MoveOut(Assets::iterator place, Assets& out) {
  bytes_ -= SizeOf(**place);
  places_.erase({(*place)->source, (*place)->info.key});
  out.splice(out.end(), assets_, place);
}

void DroppedAssets::Keep(std::shared_ptr<LoadedAsset> asset) {
  Assets out;
  const std::lock_guard lock(mutex_);
  const std::pair name(asset->source, asset->info.key);
  const auto other = places_.find(name);
  if (asset->current_as_of != changes_[asset->source] || SizeOf(*asset) > budget_ ||
      (other != places_.end() && (*other->second)->own.Covers(asset->own)))
    return out.push_back(std::move(asset));
  if (other != places_.end()) MoveOut(other->second, out);
  bytes_ += SizeOf(*asset);
  places_[name] = assets_.insert(assets_.begin(), std::move(asset));
  while (bytes_ > budget_) MoveOut(std::prev(assets_.end()), out);
}

std::shared_ptr<LoadedAsset> DroppedAssets::Take(SourceId source, const AssetKey& key) {
  Assets out;
  const std::lock_guard lock(mutex_);
  if (const auto found = places_.find({source, key}); found != places_.end())
    MoveOut(found->second, out);
  return out.empty() ? nullptr : out.front();
}

uint64_t DroppedAssets::NoteChange(SourceId source,
                                   const std::function<bool(const AssetKey&)>& is_outdated) {
  Assets out;
  const std::lock_guard lock(mutex_);
  for (auto next = assets_.begin(); next != assets_.end();) {
    const auto place = next++;
    if ((*place)->source == source && is_outdated((*place)->info.key)) MoveOut(place, out);
  }
  return ++changes_[source];
}

std::vector<std::shared_ptr<const LoadedAsset>> DroppedAssets::List() {
  const std::lock_guard lock(mutex_);
  return {assets_.begin(), assets_.end()};
}

}  // namespace content
