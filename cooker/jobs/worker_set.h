// Worker processes for any number of threads, of which only so many run a job at once.

#ifndef CONTENT_COOKER_JOBS_WORKER_SET_H_
#define CONTENT_COOKER_JOBS_WORKER_SET_H_

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "cooker/jobs/worker_process.h"

namespace content {

class WorkerSet : public JobRunner {
 public:
  // A job that has waited for a worker for `patience` fails with ResourceExhausted.
  WorkerSet(std::string program, const std::atomic<bool>& stop,
            std::chrono::seconds patience = std::chrono::hours(24 * 365))
      : program_(std::move(program)), stop_(stop), patience_(patience) {}

  void SetWidth(size_t width);
  // Starts a few workers ahead of their jobs, so that they load while the caller does other work.
  void WarmUp();

  absl::StatusOr<ImportResult> Run(const Job& job, std::string_view source,
                                   const ReadInput& read_input, const JobLimits& limits) override;
  absl::StatusOr<CommandEnd> RunCommand(const CommandRun& run) override;

  // It goes back to the set when the pointer goes.
  absl::StatusOr<std::shared_ptr<WorkerProcess>> Borrow();

 private:
  const std::string program_;
  const std::atomic<bool>& stop_;
  const std::chrono::seconds patience_;

  std::mutex mutex_;  // Guards the rest.
  std::condition_variable freed_;
  size_t width_ = 1;
  size_t busy_ = 0;
  std::vector<std::unique_ptr<WorkerProcess>> idle_;
};

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_WORKER_SET_H_
