// One source's assets: those in memory, and those on their way. For the loader's own thread.

#ifndef CONTENT_CLIENT_SOURCE_LOADS_H_
#define CONTENT_CLIENT_SOURCE_LOADS_H_

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "client/asset_loader.h"
#include "client/workers.h"

namespace content {

// One asset on its way. It goes on for as long as a request, or another such load, holds it.
struct PendingLoad {
  AssetKey key;
  std::shared_ptr<const void>
      ticket;  // The read that is wanted; a new one takes the last one's place.
  std::shared_ptr<Asset> decoded;
  std::vector<AssetKey> needed_keys;
  std::vector<std::shared_ptr<PendingLoad>> needs;
  size_t missing = 0;
  std::vector<std::function<void()>> waiters;
  std::optional<absl::StatusOr<AssetRef>> result;
  Workers::Clock::time_point give_up_at;
};

using Decoders = std::map<AssetType, Decoder>;

// Whether a failure is that of a daemon which is away, or has moved on.
bool MayPass(const absl::Status& status);
inline constexpr std::chrono::milliseconds kRetryDelay(50);

class SourceLoads {
 public:
  SourceLoads(MountedSource source, Workers& workers,
              const std::shared_ptr<const Decoders>& decoders, std::chrono::milliseconds patience)
      : source_(std::move(source)), workers_(workers), decoders_(decoders), patience_(patience) {}

  const MountedSource& source() const { return source_; }

  // It has its result already if the asset is in memory.
  std::shared_ptr<PendingLoad> Load(const AssetKey& key);

  // Moves to a new generation. Nothing that is published after this has a part from before it.
  Reload Apply(SourceChange change);

 private:
  void Read(const std::shared_ptr<PendingLoad>& load);
  void LoadNeeds(const std::shared_ptr<PendingLoad>& load);
  void Publish(const std::shared_ptr<PendingLoad>& load);
  void Finish(const std::shared_ptr<PendingLoad>& load, absl::StatusOr<AssetRef> result);
  std::vector<AssetRef> Held();

  MountedSource source_;
  Workers& workers_;
  const std::shared_ptr<const Decoders>& decoders_;
  std::chrono::milliseconds patience_;
  std::map<AssetKey, std::weak_ptr<PendingLoad>> pending_;
  std::map<AssetKey, std::weak_ptr<const Asset>> current_;
  std::vector<std::weak_ptr<const Asset>>
      published_;  // Outdated ones too; dependencies come first.
  size_t sweep_at_ = 0;
};

}  // namespace content

#endif  // CONTENT_CLIENT_SOURCE_LOADS_H_
