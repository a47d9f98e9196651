#ifndef CONTENT_COOKER_JOBS_WORKER_PROCESS_H_
#define CONTENT_COOKER_JOBS_WORKER_PROCESS_H_

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <string>

#include "base/file_system.h"
#include "cooker/contract/job.h"
#include "cooker/contract/kind.h"
#include "cooker/jobs/job_budget.h"
#include "cooker/jobs/supervise.h"
#include "cooker/jobs/worker_channel.h"

namespace content {

// Runs jobs in a long-lived child process, started when first needed and again after any failure.
// A failure is a crash, a limit or an I/O error, which another try might not meet. For one thread
// at a time.
class WorkerProcess {
 public:
  struct Owner {
    const std::atomic<bool>* stop = nullptr;  // Setting it ends the job in progress.
    JobBudget::Share* share = nullptr;        // With none, a job has one thread.
    size_t most_threads = 1;
  };

  // `program` calls WorkerMain when given kWorkerFlag.
  explicit WorkerProcess(std::string program) : program_(std::move(program)) {}
  WorkerProcess(const WorkerProcess&) = delete;
  ~WorkerProcess() { End(); }

  void SetOwner(const Owner& owner) { owner_ = owner; }

  // The result has been checked. What is wrong with the content comes back as one with diagnostics
  // and no products.
  absl::StatusOr<ImportResult> Import(const Job& job, std::string_view source,
                                      const ReadInput& read_input, const JobLimits& limits,
                                      const EarlierResult& earlier = {});
  // Runs the kind's `evaluate`. The caller checks what that gives.
  absl::StatusOr<std::string> Evaluate(const Kind& kind, std::string_view source,
                                       const AskLink& answer, const JobLimits& limits);
  // Runs the kind's `rename`.
  absl::StatusOr<std::optional<std::string>> Rename(const Kind& kind, std::string_view source,
                                                    const Renaming& renaming,
                                                    const JobLimits& limits);
  absl::StatusOr<CommandEnd> RunCommand(const CommandRun& run);

  absl::Status StartIfNeeded(const JobLimits& limits);

 private:
  // Runs `talk` under the limits, and ends the process unless all goes well.
  bool IsPastMemory(const JobLimits& limits);
  absl::Status Converse(uint64_t source_size, const JobLimits& limits,
                        const std::function<absl::Status(WorkerChannel&)>& talk);
  absl::StatusOr<std::string> RunWithQuestions(Message request, const Kind& kind,
                                               std::string_view source, const AskLink& answer,
                                               const JobLimits& limits);
  absl::Status Start();
  // Returns the child's wait status.
  int End();
  bool IsStopped() const { return owner_.stop != nullptr && *owner_.stop; }

  std::string program_;
  Owner owner_;
  pid_t pid_ = 0;
  uint64_t memory_mb_ = 0;  // The limit that it is known to be within.
  uint64_t peak_mb_ = 0;
  std::chrono::steady_clock::time_point measured_at_;
  Descriptor socket_;
};

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_WORKER_PROCESS_H_
