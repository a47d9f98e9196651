#include "cooker/publish/timeline.h"

namespace content {

void Timeline::Publish(std::shared_ptr<const Snapshot> snapshot) {
  constexpr size_t kRecent = 8;
  const std::lock_guard lock(mutex_);
  if (!recent_.empty() && recent_.back()->source().history != snapshot->source().history) {
    recent_.clear();
    all_.clear();
  }
  if (!recent_.empty() && recent_.back()->generation() == snapshot->generation())
    recent_.pop_back();
  std::erase_if(all_, [](const auto& held) { return held.expired(); });
  all_.push_back(snapshot);
  recent_.push_back(std::move(snapshot));
  if (recent_.size() > kRecent) recent_.pop_front();
  published_.notify_all();
}

std::shared_ptr<const Snapshot> Timeline::Newest() const {
  const std::lock_guard lock(mutex_);
  return recent_.empty() ? nullptr : recent_.back();
}

std::shared_ptr<const Snapshot> Timeline::At(Generation generation) const {
  const std::lock_guard lock(mutex_);
  for (auto held = all_.rbegin(); held != all_.rend(); ++held) {
    if (auto snapshot = held->lock(); snapshot != nullptr && snapshot->generation() == generation)
      return snapshot;
  }
  return nullptr;
}

std::shared_ptr<const Snapshot> Timeline::WaitForOtherThan(
    uint64_t history, Generation known, std::chrono::milliseconds patience) const {
  std::unique_lock lock(mutex_);
  published_.wait_for(lock, patience, [&] {
    return closed_ || recent_.back()->generation() != known ||
           recent_.back()->source().history != history;
  });
  return recent_.back();
}

void Timeline::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  published_.notify_all();
}

bool Timeline::closed() const {
  const std::lock_guard lock(mutex_);
  return closed_;
}

Generation Timeline::OldestInUse() {
  const std::lock_guard lock(mutex_);
  for (const auto& held : all_) {
    if (const auto snapshot = held.lock()) return snapshot->generation();
  }
  return {};
}

}  // namespace content
