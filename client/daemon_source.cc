#include "client/daemon_source.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "base/status.h"
#include "client/call_limits.h"
#include "client/mounted_by_source.h"

namespace content {
namespace {

// Each holds a pin, so a game that does not poll gets the rest as one.
constexpr size_t kMostQueued = 32;
constexpr std::chrono::milliseconds kReconnectDelay(100);

void Merge(SourceChange& into, SourceChange later) {
  std::set<AssetKey> keys;
  for (const auto* list : {&later.changed, &later.removed}) {
    for (const AssetInfo& asset : *list) keys.insert(asset.key);
  }
  const auto keep = [&](const std::vector<AssetInfo>& earlier, std::vector<AssetInfo>& list) {
    std::copy_if(earlier.begin(), earlier.end(), std::back_inserter(list),
                 [&](const AssetInfo& asset) { return !keys.contains(asset.key); });
  };
  keep(into.changed, later.changed);
  keep(into.removed, later.removed);
  later.start_afresh |= into.start_afresh;
  into = std::move(later);
}

// Follows one of a daemon's sources, on a thread of its own.
class DaemonSource : public ContentSource, public MountedBySource {
 public:
  DaemonSource(Client client, GenerationId generation, DaemonMount first,
               std::optional<SourceId> daemon)
      : MountedBySource{daemon},
        client_(std::move(client)),
        known_(generation),
        first_(std::move(first.source)),
        version_(first.version) {}

  ~DaemonSource() override {
    {
      const std::lock_guard lock(mutex_);
      stop_ = true;
    }
    limits_.CancelAll();
    stopping_.notify_all();
    if (thread_.joinable()) thread_.join();
  }

  std::string path() const override { return first_.path; }

  std::shared_ptr<const Container> Start(std::function<void()> wake) override {
    wake_ = std::move(wake);
    thread_ = std::thread(&DaemonSource::Follow, this);
    return std::move(first_.container);
  }

  std::optional<SourceChange> TakeChange() override {
    const std::lock_guard lock(mutex_);
    if (queue_.empty()) return std::nullopt;
    SourceChange change = std::move(queue_.front());
    queue_.pop_front();
    return change;
  }

 private:
  void Follow() {
    limits_.ApplyToThisThread();
    limits_.WaitForConnection();
    while (true) {
      for (const auto subscription = client_.Subscribe(known_); Receive(*subscription).ok();) {
      }
      std::unique_lock lock(mutex_);
      if (stopping_.wait_for(lock, kReconnectDelay, [&] { return stop_; })) return;
    }
  }

  // A mount follows the generations too, so that it keeps no old one pinned.
  SourceChange ChangeOfSource(Change change, std::unique_ptr<DaemonContent> content) {
    if (first_.id == kFirstLooseSource)
      return {std::move(content), known_.number, std::move(change.changed),
              std::move(change.removed), change.start_afresh};
    for (const DaemonMount& mount :
         content == nullptr ? std::vector<DaemonMount>() : content->mounts()) {
      if (mount.source.path == first_.path)
        return {mount.source.container,
                known_.number,
                {},
                {},
                std::exchange(version_, mount.version) != mount.version};
    }
    return {};
  }

  absl::Status Receive(Subscription& subscription) {
    ASSIGN_OR_RETURN(Change change, subscription.Next());
    absl::StatusOr<std::unique_ptr<DaemonContent>> content = client_.Open(change.generation);
    // A generation that is gone already has a later one, whose notice takes this one along.
    if (!absl::IsFailedPrecondition(content.status())) RETURN_IF_ERROR(content.status());
    known_ = change.generation;
    Merge(unopened_,
          ChangeOfSource(std::move(change), content.ok() ? *std::move(content) : nullptr));
    if (unopened_.container == nullptr) return absl::OkStatus();
    std::shared_ptr<const Container> replaced;
    const std::lock_guard lock(mutex_);
    if (queue_.size() < kMostQueued) {
      queue_.emplace_back();
      wake_();
    }
    replaced = queue_.back().container;
    Merge(queue_.back(), std::exchange(unopened_, {}));
    return absl::OkStatus();
  }

  const Client client_;
  GenerationId known_;
  MountedSource first_;
  uint64_t version_;
  std::function<void()> wake_;
  SourceChange unopened_;

  CallLimits limits_;
  std::mutex mutex_;  // Guards the rest.
  std::condition_variable stopping_;
  bool stop_ = false;
  std::deque<SourceChange> queue_;
  std::thread thread_;
};

}  // namespace

absl::StatusOr<SourceId> AddDaemon(AssetLoader& loader, const Client& client, Client::Wait wait) {
  ASSIGN_OR_RETURN(const std::shared_ptr<DaemonContent> content, client.Open(wait));
  const auto add = [&](const DaemonMount& mount, std::optional<SourceId> daemon = std::nullopt) {
    return loader.AddSource(
        std::make_unique<DaemonSource>(client, content->generation(), mount, daemon));
  };
  ASSIGN_OR_RETURN(const SourceId id, add({{kFirstLooseSource, "", content->name(), content}}));
  for (const DaemonMount& mount : content->mounts()) RETURN_IF_ERROR(add(mount, id).status());
  return id;
}

}  // namespace content
