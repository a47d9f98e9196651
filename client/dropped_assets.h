// Keeps the assets whose last handles went most lately, within a budget. Each is kept without its
// dependencies, which are dropped and kept in their turn, so the budget holds for everything.

#ifndef CONTENT_CLIENT_DROPPED_ASSETS_H_
#define CONTENT_CLIENT_DROPPED_ASSETS_H_

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "client/asset_reading.h"

namespace content {

// Safe to use from several threads.
class DroppedAssets : public std::enable_shared_from_this<DroppedAssets> {
 public:
  explicit DroppedAssets(uint64_t budget) : budget_(budget) {}

  // The handle for a game. When its last copy goes, the asset comes here if it is still current.
  AssetRef Lend(std::shared_ptr<LoadedAsset> asset);
  // Null if it is not here.
  std::shared_ptr<LoadedAsset> Take(SourceId source, const AssetKey& key);

  // Counts a change of the source, and gives the count. Drops what is outdated by it.
  uint64_t NoteChange(SourceId source, const std::function<bool(const AssetKey&)>& is_outdated);

  std::vector<std::shared_ptr<const LoadedAsset>> List();

 private:
  using Assets = std::list<std::shared_ptr<LoadedAsset>>;

  void Keep(std::shared_ptr<LoadedAsset> asset);
  void MoveOut(Assets::iterator place, Assets& out);

  const uint64_t budget_;
  std::mutex mutex_;  // Guards the rest.
  Assets assets_;     // The newest first.
  std::map<std::pair<SourceId, AssetKey>, Assets::iterator> places_;
  std::map<SourceId, uint64_t> changes_;
  uint64_t bytes_ = 0;
};

}  // namespace content

#endif  // CONTENT_CLIENT_DROPPED_ASSETS_H_
