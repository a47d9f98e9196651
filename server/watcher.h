// Turns the events of the source folders into hints, and holds each back until its save looks
// whole.

#ifndef CONTENT_SERVER_WATCHER_H_
#define CONTENT_SERVER_WATCHER_H_

#include <chrono>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include "base/folder_events.h"
#include "cooker/scan/hints.h"

namespace content {

// Thread-safe.
class Watcher : public SourceWatch {
 public:
  using Clock = std::chrono::steady_clock;

  // Past `most_watches` it polls, as it does when the system has none left.
  Watcher(const std::string& root, size_t most_watches, Clock::duration between_full_scans);

  int fd() const { return events_.fd(); }

  void Watch(const std::string& folder) override;
  void Forget(const std::string& folder) override;
  Hints TakeHints(bool for_barrier) override;

  struct Progress {
    bool has_hints = false;  // TakeHints() would give some.
    Clock::time_point again = Clock::time_point::max();
  };
  // Call when fd() is readable, at the time that the last call gave, and about once a second.
  Progress Update();

 private:
  void ReadEvents();
  void Release(bool also_unfinished);
  void StartPolling(const std::string& why);

  const std::string root_;
  const size_t most_watches_;
  const Clock::duration between_full_scans_;

  std::mutex mutex_;  // Guards the rest.
  FolderEvents events_;
  bool polling_ = false;
  Clock::time_point last_full_scan_ = Clock::now();
  std::map<std::string, Clock::time_point> being_written_;
  std::set<std::string> batch_;
  std::set<std::string> missing_;  // Of the batch, those that a save may be about to put back.
  Clock::time_point batch_start_;
  Clock::time_point last_event_;
  Hints due_;
};

}  // namespace content

#endif  // CONTENT_SERVER_WATCHER_H_
