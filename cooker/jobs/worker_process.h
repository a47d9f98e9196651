#ifndef CONTENT_COOKER_JOBS_WORKER_PROCESS_H_
#define CONTENT_COOKER_JOBS_WORKER_PROCESS_H_

#include <sys/types.h>

#include <atomic>
#include <string>

#include "base/file_system.h"
#include "cooker/jobs/job.h"
#include "cooker/jobs/worker_channel.h"

namespace content {

// Runs jobs in a long-lived child process, started when first needed and again after any failure.
// For one thread at a time.
class WorkerProcess : public JobRunner {
 public:
  // `program` calls WorkerMain when given kWorkerFlag. Setting `stop` ends the job in progress.
  WorkerProcess(std::string program, const std::atomic<bool>& stop)
      : program_(std::move(program)), stop_(stop) {}
  WorkerProcess(const WorkerProcess&) = delete;
  ~WorkerProcess() override { End(); }

  absl::StatusOr<ImportResult> Run(const Job& job, std::string_view source,
                                   const ReadInput& read_input, const JobLimits& limits) override;

  absl::StatusOr<CommandEnd> RunCommand(const CommandRun& run) override;

  absl::Status StartIfNeeded(const JobLimits& limits);

 private:
  absl::Status Start();
  // Returns the child's wait status.
  int End();
  absl::Status CheckMemory(const JobLimits& limits) const;

  std::string program_;
  const std::atomic<bool>& stop_;
  pid_t pid_ = 0;
  uint64_t memory_mb_ = 0;  // The limit that it is known to be within.
  Descriptor socket_;
};

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_WORKER_PROCESS_H_
