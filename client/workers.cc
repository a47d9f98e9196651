#include "client/workers.h"

#include <algorithm>
#include <utility>

namespace content {

Workers::Workers(size_t count) {
  for (size_t i = 0; i < std::max<size_t>(count, 1); ++i)
    threads_.emplace_back(&Workers::Work, this);
}

Workers::~Workers() {
  {
    const std::lock_guard lock(mutex_);
    stop_ = true;
  }
  has_work_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Workers::Run(std::weak_ptr<const void> wanted, std::function<Task()> work) {
  const std::lock_guard lock(mutex_);
  queue_.emplace_back(std::move(wanted), std::move(work));
  has_work_.notify_one();
}

void Workers::Post(Task task, Clock::duration delay) {
  const std::lock_guard lock(mutex_);
  posted_.emplace(Clock::now() + delay, std::move(task));
  has_posted_.notify_one();
}

bool Workers::RunOnePosted() {
  std::unique_lock lock(mutex_);
  if (posted_.empty() || posted_.begin()->first > Clock::now()) return false;
  const Task task = std::move(posted_.extract(posted_.begin()).mapped());
  lock.unlock();
  task();
  return true;
}

void Workers::WaitForPosted(Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  while (true) {
    const Clock::time_point until =
        posted_.empty() ? deadline : std::min(deadline, posted_.begin()->first);
    if (until <= Clock::now()) return;
    has_posted_.wait_until(lock, until);
  }
}

void Workers::Work() {
  while (true) {
    std::unique_lock lock(mutex_);
    has_work_.wait(lock, [&] { return stop_ || !queue_.empty(); });
    if (stop_) return;
    auto next = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    if (next.first.expired()) continue;
    Task then = std::exchange(next.second, nullptr)();
    Post([wanted = std::move(next.first), then = std::move(then)] {
      if (!wanted.expired()) then();
    });
  }
}

}  // namespace content
