#include "cooker/jobs/worker_set.h"

#include "base/status.h"
#include "base/text.h"

namespace content {

void WorkerSet::SetWidth(size_t width) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(width_, width) != width) freed_.notify_all();
}

void WorkerSet::WarmUp() {
  constexpr size_t kFew = 4;
  const std::lock_guard lock(mutex_);
  while (busy_ + idle_.size() < std::min(width_, kFew))
    idle_.emplace_back(std::make_unique<WorkerProcess>(program_, stop_))
        ->StartIfNeeded({})
        .IgnoreError();
}

absl::StatusOr<std::shared_ptr<WorkerProcess>> WorkerSet::Borrow() {
  std::unique_lock lock(mutex_);
  if (!freed_.wait_for(lock, patience_, [&] { return busy_ < width_; }))
    return absl::ResourceExhaustedError(
        Cat("no worker came free in ", patience_.count(), " seconds"));
  if (stop_) {
    freed_.notify_one();
    return absl::CancelledError("the cook was stopped");
  }
  ++busy_;
  if (idle_.empty()) idle_.push_back(std::make_unique<WorkerProcess>(program_, stop_));
  WorkerProcess* worker = idle_.back().release();
  idle_.pop_back();
  lock.unlock();
  return std::shared_ptr<WorkerProcess>(worker, [this](WorkerProcess* returned) {
    const std::lock_guard again(mutex_);
    idle_.emplace_back(returned);
    --busy_;
    freed_.notify_one();
  });
}

absl::StatusOr<ImportResult> WorkerSet::Run(const Job& job, std::string_view source,
                                            const ReadInput& read_input, const JobLimits& limits) {
  ASSIGN_OR_RETURN(const auto worker, Borrow());
  return worker->Run(job, source, read_input, limits);
}

absl::StatusOr<CommandEnd> WorkerSet::RunCommand(const CommandRun& run) {
  ASSIGN_OR_RETURN(const auto worker, Borrow());
  return worker->RunCommand(run);
}

}  // namespace content
