// Threads that each see one job through: look it up in the store, or else have the team or a worker
// run it, and save the result.

#ifndef CONTENT_COOKER_JOBS_JOB_POOL_H_
#define CONTENT_COOKER_JOBS_JOB_POOL_H_

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "cooker/jobs/result_store.h"
#include "cooker/jobs/team.h"
#include "cooker/jobs/worker_set.h"
#include "cooker/project/project.h"

namespace content {

using Ticket = uint64_t;

struct JobRequest {
  Job job;
  std::string path;  // Of the source. Empty when the source is a blob in the store.
  std::shared_ptr<const Project> project;
  // Set by the pool. Workers have one priority, so a job that uses them all gets the cores that are
  // idle.
  uint32_t threads = 1;
  std::shared_ptr<Team> team;  // Set by the pool; may be null.
};

struct JobOutcome {
  Job job;               // With the hash of the source as it was really read.
  absl::Status failure;  // A crash, a limit or an I/O error. NotFound when a blob is gone.
  JobResult result;
  RecordedInputs files;  // All that it depended on, the source too, relative to the project.
  uint64_t microseconds = 0;
  bool ran = false;  // The importer ran: no store had the result.
  bool from_team = false;
};

class JobPool {
 public:
  // `on_finished` is called from any thread when TakeFinished() has something.
  JobPool(ResultStore& store, std::string worker_program, std::function<void()> on_finished)
      : store_(store),
        on_finished_(std::move(on_finished)),
        workers_(std::move(worker_program), stop_) {}
  ~JobPool();

  // 0 means one for each core.
  void SetWidth(size_t width);
  void WarmUp() { workers_.WarmUp(); }
  // Null for none.
  void SetTeam(std::shared_ptr<Team> team);
  // How many jobs it sees through at once: more than its width while it mostly waits for a team.
  size_t capacity() const;

  Ticket Submit(JobRequest request);
  void Prioritise(Ticket ticket);
  std::vector<std::pair<Ticket, JobOutcome>> TakeFinished();

 private:
  void Work(size_t index);
  size_t CapacityLocked() const;

  ResultStore& store_;

  const std::function<void()> on_finished_;
  std::atomic<bool> stop_ = false;
  WorkerSet workers_;

  mutable std::mutex mutex_;  // Guards the rest.
  std::condition_variable wake_;
  size_t width_ = 1;
  std::shared_ptr<Team> team_;
  Ticket last_ticket_ = 0;
  size_t running_ = 0;
  std::deque<std::pair<Ticket, JobRequest>> queue_;
  std::vector<std::pair<Ticket, JobOutcome>> finished_;
  std::vector<std::thread> threads_;
};

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_JOB_POOL_H_
