// The loader's threads, and the way back from them to its own.

#ifndef CONTENT_CLIENT_WORKERS_H_
#define CONTENT_CLIENT_WORKERS_H_

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace content {

class Workers {
 public:
  using Clock = std::chrono::steady_clock;
  using Task = std::function<void()>;

  explicit Workers(size_t count);
  ~Workers();

  // Runs `work` on a worker, and later what it returns on the owning thread. Neither is run once
  // `wanted` has expired, and a worker never keeps that alive.
  void Run(std::weak_ptr<const void> wanted, std::function<Task()> work);

  // From any thread.
  void Post(Task task, Clock::duration delay = {});

  // For the owning thread. Returns whether there was a task that was due.
  bool RunOnePosted();
  void WaitForPosted(Clock::time_point deadline);

 private:
  void Work();

  std::mutex mutex_;  // Guards all but the threads.
  std::condition_variable has_work_;
  std::condition_variable has_posted_;
  bool stop_ = false;
  std::deque<std::pair<std::weak_ptr<const void>, std::function<Task()>>> queue_;
  std::multimap<Clock::time_point, Task> posted_;
  std::vector<std::thread> threads_;
};

}  // namespace content

#endif  // CONTENT_CLIENT_WORKERS_H_
