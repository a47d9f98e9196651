#include "server/watcher.h"

#include <algorithm>

#include "base/log.h"
#include "base/path.h"
#include "base/text.h"
#include "base/volume.h"
#include "cooker/project/project.h"

namespace content {
namespace {

using namespace std::chrono_literals;

constexpr auto kQuiet = 2ms;
constexpr auto kQuietAfterDeletion = 150ms;
constexpr auto kQuietWhileOpen = 500ms;
constexpr auto kLongestBatch = 1s;
constexpr auto kPollInterval = 2s;

}  // namespace

Watcher::Watcher(const std::string& root, size_t most_watches, Clock::duration between_full_scans)
    : root_(root),
      most_watches_(most_watches),
      between_full_scans_(between_full_scans),
      events_(root) {
  // For content.toml, and for source folders that are replaced.
  Watcher::Watch("");
}

void Watcher::Watch(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  if (polling_) return;
  if (IsOnNetwork(JoinPath(root_, folder)))
    return StartPolling(
        Cat(JoinPath(root_, folder), " is on a file system that does not report every change"));
  const absl::Status status = events_.watch_count() < most_watches_
                                  ? events_.Watch(folder)
                                  : absl::ResourceExhaustedError("");
  // A folder that has just gone needs no watch.
  if (status.ok() || absl::IsNotFound(status)) return;
  if (absl::IsResourceExhausted(status))
    return StartPolling(
        "there are not enough inotify watches; raise fs.inotify.max_user_watches and "
        "max_user_instances");
  // One that cannot be read cannot be scanned either, and its parent's watch tells when it can.
  if (absl::IsPermissionDenied(status)) return LogWarning(std::string(status.message()));
  StartPolling(std::string(status.message()));
}

void Watcher::StartPolling(const std::string& why) {
  polling_ = true;
  LogWarning(Cat(why, ". Polling for changes instead, which is slower"));
}

void Watcher::Forget(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  events_.Forget(folder);
}

void Watcher::ReadEvents() {
  const Clock::time_point now = Clock::now();
  std::map<uint32_t, std::string> renamed;
  for (const FolderEvent& event : events_.Read()) {
    if (event.kind == FolderEvent::Kind::kOverflow) {
      LogWarning("changes came faster than their events could be read; scanning everything");
      due_.everything = true;
    } else if (event.kind == FolderEvent::Kind::kWriting) {
      being_written_[event.path] = now;
    } else {
      if (batch_.empty()) batch_start_ = now;
      last_event_ = now;
      batch_.insert(event.path);
      being_written_.erase(event.path);
      const bool is_scratch = IsScratchName(BaseName(event.path));
      if (event.kind == FolderEvent::Kind::kGone) {
        if (!is_scratch) missing_.insert(event.path);
        if (event.rename_id != 0) renamed[event.rename_id] = event.path;
        continue;
      }
      // A rename onto a source is a save. Any other may be half of one, or of a move with a meta.
      const bool was_replaced = missing_.erase(event.path) > 0;
      const auto from = renamed.find(event.rename_id);
      if (from != renamed.end() && !is_scratch &&
          (was_replaced || Extension(from->second) != Extension(event.path)))
        missing_.erase(from->second);
    }
  }
}

void Watcher::Release(bool also_unfinished) {
  for (const auto& [path, time] : being_written_) {
    // The file is being rewritten. Wait for its close event.
    if (also_unfinished) {
      batch_.insert(path);
    } else {
      batch_.erase(path);
    }
  }
  if (also_unfinished) being_written_.clear();
  due_.paths.merge(batch_);
  batch_.clear();
  missing_.clear();
}

Watcher::Progress Watcher::Update() {
  const std::lock_guard lock(mutex_);
  ReadEvents();
  const Clock::time_point now = Clock::now();
  Progress progress;
  if (!batch_.empty()) {
    const Clock::time_point due =
        std::min<Clock::time_point>(last_event_ + (missing_.empty() ? kQuiet : kQuietAfterDeletion),
                                    batch_start_ + kLongestBatch);
    if (now >= due) {
      Release(false);
    } else {
      progress.again = due;
    }
  }
  // A writer may keep its file open, and a new link is never closed at all.
  std::erase_if(being_written_, [&](const auto& entry) {
    if (now >= entry.second + kQuietWhileOpen) return due_.paths.insert(entry.first), true;
    progress.again = std::min(progress.again, entry.second + kQuietWhileOpen);
    return false;
  });
  if (now >= last_full_scan_ + (polling_ ? kPollInterval : between_full_scans_))
    due_.everything = true;
  progress.has_hints = !due_.empty();
  return progress;
}

Hints Watcher::TakeHints(bool for_barrier) {
  const std::lock_guard lock(mutex_);
  if (for_barrier) {
    ReadEvents();
    Release(true);
    due_.everything |= polling_;
  }
  if (due_.everything) last_full_scan_ = Clock::now();
  return std::exchange(due_, {});
}

}  // namespace content
