// The loader's threads, or an engine's jobs, and the way back from them to its own thread.

#ifndef CONTENT_CLIENT_WORKERS_H_
#define CONTENT_CLIENT_WORKERS_H_

#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "client/priority_queue.h"

namespace content {

class Workers {
 public:
  using Clock = std::chrono::steady_clock;
  using Task = std::function<void()>;

  // With `run_job` it starts no thread.
  explicit Workers(size_t count, std::function<void(Task)> run_job = nullptr);
  // Waits for the work that has started. Jobs that an engine runs later do nothing.
  ~Workers();

  // These three are for any thread. This runs `work` on a worker, and posts what it returns.
  void Run(WorkTicket ticket, std::function<Task()> work);
  void Post(WorkTicket ticket, Task task);
  // Ahead of all that has a ticket.
  void Post(Task task);

  // No worker is woken until `give` has returned, which spares a switch of threads for each piece
  // of work that it gives. It must not wait.
  void GiveTogether(const std::function<void()>& give);

  // For the owning thread. These two return whether there was anything to do.
  bool RunOnePosted();
  bool RunOneHere();
  void WaitForPosted(Clock::time_point deadline);

 private:
  struct Shared;

  const std::shared_ptr<Shared> shared_;
  const std::function<void(Task)> run_job_;
  std::vector<std::thread> threads_;
};

}  // namespace content

#endif  // CONTENT_CLIENT_WORKERS_H_
