#include "client/workers.h"

#include <climits>

namespace content {

struct Workers::Shared {
  void Post(WorkTicket ticket, Task task) {
    const std::lock_guard lock(mutex);
    posted.Push({std::move(ticket), std::move(task)});
    has_posted.notify_one();
  }

  // Returns false if it has stopped, or there is nothing and it does not wait.
  bool WorkOnce(bool waits) {
    std::unique_lock lock(mutex);
    if (waits) has_work.wait(lock, [&] { return stop || !queue.empty(); });
    if (stop || queue.empty()) return false;
    {
      auto [ticket, work] = queue.Pop();
      ++running;
      lock.unlock();
      if (!ticket.wanted.expired()) {
        Task then = std::exchange(work, nullptr)();
        Post(std::move(ticket), std::move(then));
      }
    }
    lock.lock();
    if (--running == 0 && stop) is_idle.notify_all();
    return true;
  }

  const LoadPriority first{INT_MAX};
  std::mutex mutex;  // Guards the rest.
  std::condition_variable has_work;
  std::condition_variable has_posted;
  std::condition_variable is_idle;
  bool stop = false;
  size_t running = 0;
  size_t giving = 0;
  PriorityQueue<std::function<Task()>> queue;
  PriorityQueue<Task> posted;
};

Workers::Workers(size_t count, std::function<void(Task)> run_job)
    : shared_(std::make_shared<Shared>()), run_job_(std::move(run_job)) {
  for (size_t i = 0; !run_job_ && i < std::max<size_t>(count, 1); ++i) {
    threads_.emplace_back([this] {
      while (shared_->WorkOnce(true)) {
      }
    });
  }
}

Workers::~Workers() {
  std::unique_lock lock(shared_->mutex);
  shared_->stop = true;
  shared_->has_work.notify_all();
  shared_->is_idle.wait(lock, [&] { return shared_->running == 0; });
  const auto dropped = std::pair(std::move(shared_->queue), std::move(shared_->posted));
  lock.unlock();
  for (std::thread& thread : threads_) thread.join();
}

void Workers::Run(WorkTicket ticket, std::function<Task()> work) {
  std::unique_lock lock(shared_->mutex);
  shared_->queue.Push({std::move(ticket), std::move(work)});
  const bool wakes = shared_->giving == 0;
  lock.unlock();
  if (wakes) shared_->has_work.notify_one();
  // Each job takes whatever is most urgent when it starts.
  if (run_job_) run_job_([shared = shared_] { shared->WorkOnce(false); });
}

void Workers::GiveTogether(const std::function<void()>& give) {
  std::unique_lock lock(shared_->mutex);
  ++shared_->giving;
  lock.unlock();
  give();
  lock.lock();
  --shared_->giving;
  lock.unlock();
  shared_->has_work.notify_all();
}

void Workers::Post(WorkTicket ticket, Task task) {
  shared_->Post(std::move(ticket), std::move(task));
}

void Workers::Post(Task task) { Post({shared_, shared_->first}, std::move(task)); }

bool Workers::RunOnePosted() {
  std::unique_lock lock(shared_->mutex);
  if (shared_->posted.empty()) return false;
  const auto [ticket, task] = shared_->posted.Pop();
  lock.unlock();
  if (!ticket.wanted.expired()) task();
  return true;
}

bool Workers::RunOneHere() { return shared_->WorkOnce(false); }

void Workers::WaitForPosted(Clock::time_point deadline) {
  std::unique_lock lock(shared_->mutex);
  shared_->has_posted.wait_until(lock, deadline, [&] { return !shared_->posted.empty(); });
}

}  // namespace content
