// Worker processes for any number of threads, within one budget.

#ifndef CONTENT_COOKER_JOBS_WORKER_POOL_H_
#define CONTENT_COOKER_JOBS_WORKER_POOL_H_

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "cooker/jobs/job_budget.h"
#include "cooker/jobs/worker_process.h"

namespace content {

// Thread-safe.
class WorkerPool {
 public:
  // What is short may run beyond the budget's threads, as a job on a small source may. A document
  // is, beside a texture, and a publish may be waiting for it.
  enum class Length : uint8_t { kBySize, kShort };

  // A job that has waited for a worker for `patience` fails with ResourceExhausted.
  explicit WorkerPool(std::string program, std::chrono::seconds patience = JobBudget::kForAYear)
      : program_(std::move(program)), patience_(patience) {}

  JobBudget& budget() { return budget_; }

  // Starts a few workers ahead of their jobs, so that they load while the caller does other work.
  void WarmUp();

  // Calls `work` when there is room for a job on a source of that size, and again if it had to give
  // way. `work` should read the source itself, so that no file waits in memory.
  absl::Status With(const Ticket& ticket, uint64_t source_size, Length length,
                    const std::function<absl::Status(WorkerProcess&)>& work);
  // For the scheduler's own thread, which cannot wait for room: jobs may be waiting for it.
  WorkerProcess OutsideBudget() const { return WorkerProcess(program_); }

 private:
  std::unique_ptr<WorkerProcess> TakeIdle();

  const std::string program_;
  const std::chrono::seconds patience_;
  JobBudget budget_;

  std::mutex mutex_;  // Guards the rest.
  std::vector<std::unique_ptr<WorkerProcess>> idle_;
};

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_WORKER_POOL_H_
