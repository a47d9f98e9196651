// One source's assets: those in memory, and those on their way. For the loader's own thread.

#ifndef CONTENT_CLIENT_SOURCE_LOADS_H_
#define CONTENT_CLIENT_SOURCE_LOADS_H_

#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "client/asset_loader.h"
#include "client/dropped_assets.h"
#include "client/fetcher.h"
#include "client/pending_load.h"
#include "client/workers.h"

namespace content {

class SourceLoads {
 public:
  struct Shared {
    Workers& workers;
    DroppedAssets& dropped;
    const std::shared_ptr<const Decoders>& decoders;
    std::chrono::milliseconds patience;
  };

  SourceLoads(MountedSource source, const Shared& shared);

  const MountedSource& source() const { return source_; }

  // Calls `found` at once if it can tell, and otherwise from a later Poll().
  void Find(const WorkTicket& ticket, const std::string& name, const Fetcher::Found& found);

  // It has its result already if the asset is in memory.
  Want Load(const AssetKey& key, Detail detail, int priority, bool is_dependency = false);

  // Moves to a new generation. Nothing that is published after this has a part from before it.
  Reload Apply(SourceChange change);
  // For what is on its way, and for what has been or will be dropped.
  void UseNewDecoders();

  // Outdated ones too; dependencies come first.
  std::vector<AssetRef> Held();

 private:
  using Decoded = absl::StatusOr<std::shared_ptr<LoadedAsset>>;

  void UseContainer();
  void Read(const std::shared_ptr<PendingLoad>& load, std::vector<Resource> earlier = {});
  void AfterRead(const std::shared_ptr<PendingLoad>& load, const Decoded& decoded);
  void LoadNeeds(const std::shared_ptr<PendingLoad>& load);
  void Publish(const std::shared_ptr<PendingLoad>& load);
  AssetRef Current(const AssetKey& key, const Detail& detail) const;
  // With null, those of that key that are gone.
  void Forget(const AssetKey& key, const AssetRef& asset);
  void Finish(const std::shared_ptr<PendingLoad>& load, absl::StatusOr<AssetRef> result);
  void RestartPending(const std::function<bool(const AssetKey&)>& has_changed);

  MountedSource source_;
  const Shared shared_;
  const std::shared_ptr<const std::string> place_;  // Its path, which a worker may hold for longer.
  std::multimap<AssetKey, std::weak_ptr<PendingLoad>> pending_;
  std::multimap<AssetKey, std::weak_ptr<const Asset>> current_;  // One for each amount of detail.
  std::vector<std::weak_ptr<const Asset>> published_;
  size_t sweep_at_ = 0;
  uint64_t changes_ = 0;
  std::shared_ptr<const MountedSource> for_workers_;
  std::unique_ptr<Fetcher> fetcher_;  // Once it has had a container whose reads may wait.
};

}  // namespace content

#endif  // CONTENT_CLIENT_SOURCE_LOADS_H_
