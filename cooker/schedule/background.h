// The threads that work for the scheduler. Work there changes nothing that the scheduler owns: it
// gives a function, which the scheduler calls on its own thread.

#ifndef CONTENT_COOKER_SCHEDULE_BACKGROUND_H_
#define CONTENT_COOKER_SCHEDULE_BACKGROUND_H_

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "cooker/jobs/thread_pool.h"
#include "cooker/jobs/worker_pool.h"

namespace content {

class Background {
 public:
  using Then = std::function<void()>;
  using Work = std::function<Then()>;

  // `wake` is called from any thread when there is something for TakeFinished().
  Background(WorkerPool& workers, std::function<void()> wake)
      : workers_(workers), wake_(std::move(wake)) {}
  // Stops the work, and waits for it. The caller must not hold the catalog.
  ~Background();

  // More jobs run at once than there are threads while they mostly wait for a team.
  void SetSize(size_t threads, bool has_team);
  size_t job_capacity() const { return job_capacity_; }
  size_t link_capacity() const { return link_capacity_; }

  std::shared_ptr<Ticket> NewTicket(const Priority& priority) const {
    return std::make_shared<Ticket>(priority, stop_);
  }
  // Call after raising tickets.
  void Reconsider();

  void RunJob(std::shared_ptr<const Ticket> ticket, Work work);
  // For links, and for the hashing and copying of large files that a commit needs.
  void RunLink(std::shared_ptr<const Ticket> ticket, Work work);

  std::vector<Then> TakeFinished();

 private:
  void Run(ThreadPool& pool, std::shared_ptr<const Ticket> ticket, Work work);

  WorkerPool& workers_;
  const std::function<void()> wake_;
  std::atomic<bool> stop_ = false;
  size_t job_capacity_ = 1;
  size_t link_capacity_ = 1;

  std::mutex mutex_;  // Guards the next one.
  std::vector<Then> finished_;

  // Last, so that their threads end first.
  ThreadPool jobs_;
  ThreadPool links_;
};

}  // namespace content

#endif  // CONTENT_COOKER_SCHEDULE_BACKGROUND_H_
