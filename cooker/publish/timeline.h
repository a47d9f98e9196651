// One profile's snapshots: the newest, the few before it, and any that a reader still holds.

#ifndef CONTENT_COOKER_PUBLISH_TIMELINE_H_
#define CONTENT_COOKER_PUBLISH_TIMELINE_H_

#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "cooker/publish/snapshot.h"

namespace content {

// Thread-safe.
class Timeline {
 public:
  void Publish(std::shared_ptr<const Snapshot> snapshot);

  std::shared_ptr<const Snapshot> Newest() const;

  // Null once nothing holds that generation.
  std::shared_ptr<const Snapshot> At(Generation generation) const;

  // The newest, as soon as it is another generation than `known`'s or `patience` has passed.
  std::shared_ptr<const Snapshot> WaitForOtherThan(uint64_t history, Generation known,
                                                   std::chrono::milliseconds patience) const;

  // Wakes those who wait, now and from now on.
  void Close();
  bool closed() const;

  // No snapshot older than this can ever be had again.
  Generation OldestInUse();

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable published_;
  bool closed_ = false;
  std::deque<std::shared_ptr<const Snapshot>>
      recent_;  // So that a client just told of one can read it.
  std::vector<std::weak_ptr<const Snapshot>> all_;
};

}  // namespace content

#endif  // CONTENT_COOKER_PUBLISH_TIMELINE_H_
