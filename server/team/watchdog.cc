#include "server/team/watchdog.h"

namespace content {

Watchdog::Watchdog(std::chrono::milliseconds patience, const std::atomic<bool>& stop,
                   std::function<void()> cancel)
    : patience_(patience), thread_([this, &stop, cancel = std::move(cancel)] {
        constexpr std::chrono::milliseconds kTick(100);
        std::unique_lock lock(mutex_);
        while (!ending_.wait_for(lock, kTick, [&] { return ended_; })) {
          timed_out_ = !deadlines_.empty() && Clock::now() > *deadlines_.begin();
          if (timed_out_ || stop) return cancel();
        }
      }) {}

Watchdog::~Watchdog() {
  {
    const std::lock_guard lock(mutex_);
    ended_ = true;
  }
  ending_.notify_all();
  thread_.join();
}

bool Watchdog::Guarding(const std::function<bool()>& step) {
  std::unique_lock lock(mutex_);
  const auto deadline = deadlines_.insert(Clock::now() + patience_);
  lock.unlock();
  const bool done = step();
  lock.lock();
  deadlines_.erase(deadline);
  return done;
}

}  // namespace content
