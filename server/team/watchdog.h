// Cancels a streaming call whose other end has gone quiet, which a deadline for the whole call
// cannot tell.

#ifndef CONTENT_SERVER_TEAM_WATCHDOG_H_
#define CONTENT_SERVER_TEAM_WATCHDOG_H_

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <set>

namespace content {

class Watchdog {
 public:
  // It calls `cancel`, once, when a guarded step takes longer than `patience` or `stop` is set.
  Watchdog(std::chrono::milliseconds patience, const std::atomic<bool>& stop,
           std::function<void()> cancel);
  ~Watchdog();

  // Runs a read or a write. Several threads may be in one at once.
  bool Guarding(const std::function<bool()>& step);

  bool timed_out() const { return timed_out_; }

 private:
  class Patrol;
  using Clock = std::chrono::steady_clock;

  bool CancelIfDue();

  const std::chrono::milliseconds patience_;
  const std::atomic<bool>& stop_;
  const std::function<void()> cancel_;
  std::atomic<bool> timed_out_ = false;
  std::mutex mutex_;  // Guards the rest.
  std::multiset<Clock::time_point> deadlines_;
};

}  // namespace content

#endif  // CONTENT_SERVER_TEAM_WATCHDOG_H_
