#include "server/team/watchdog.h"

#include <condition_variable>
#include <thread>

namespace content {

// One thread for all calls, which sleeps while there is none. It is never destroyed.
class Watchdog::Patrol {
 public:
  static Patrol& Get() {
    static auto* const patrol = new Patrol;
    return *patrol;
  }

  void Add(Watchdog* watchdog) {
    const std::lock_guard lock(mutex_);
    watched_.insert(watchdog);
    added_.notify_one();
  }

  void Remove(Watchdog* watchdog) {
    const std::lock_guard lock(mutex_);
    watched_.erase(watchdog);
  }

 private:
  [[noreturn]] void Run() {
    constexpr std::chrono::milliseconds kTick(100);
    while (true) {
      std::this_thread::sleep_for(kTick);
      std::unique_lock lock(mutex_);
      std::erase_if(watched_, [](Watchdog* watchdog) { return watchdog->CancelIfDue(); });
      added_.wait(lock, [&] { return !watched_.empty(); });
    }
  }

  std::mutex mutex_;  // Guards this group.
  std::condition_variable added_;
  std::set<Watchdog*> watched_;

  std::thread thread_{&Patrol::Run, this};
};

Watchdog::Watchdog(std::chrono::milliseconds patience, const std::atomic<bool>& stop,
                   std::function<void()> cancel)
    : patience_(patience), stop_(stop), cancel_(std::move(cancel)) {
  Patrol::Get().Add(this);
}

Watchdog::~Watchdog() { Patrol::Get().Remove(this); }

bool Watchdog::CancelIfDue() {
  const std::lock_guard lock(mutex_);
  timed_out_ = !deadlines_.empty() && Clock::now() > *deadlines_.begin();
  if (!timed_out_ && !stop_) return false;
  cancel_();
  return true;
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
