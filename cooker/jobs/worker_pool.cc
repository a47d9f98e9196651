#include "cooker/jobs/worker_pool.h"

#include <algorithm>

#include "base/status.h"

namespace content {

void WorkerPool::WarmUp() {
  constexpr size_t kFew = 4;
  const size_t count = std::min(budget_.threads(), kFew);
  const std::lock_guard lock(mutex_);
  // One that does not start is tried again by its first job, which then reports it.
  while (idle_.size() < count)
    idle_.emplace_back(std::make_unique<WorkerProcess>(program_))->StartIfNeeded({}).IgnoreError();
}

std::unique_ptr<WorkerProcess> WorkerPool::TakeIdle() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) return std::make_unique<WorkerProcess>(program_);
  std::unique_ptr<WorkerProcess> worker = std::move(idle_.back());
  idle_.pop_back();
  return worker;
}

absl::Status WorkerPool::With(const Ticket& ticket, uint64_t source_size, Length length,
                              const std::function<absl::Status(WorkerProcess&)>& work) {
  constexpr uint64_t kSmallSource = 4 << 20;
  constexpr uint64_t kIdleWorker = 16 << 20;
  // The source is in both processes, and its products are seldom smaller.
  JobBudget::Need need{kIdleWorker + 3 * source_size,
                       length == Length::kShort || source_size <= kSmallSource};
  while (true) {
    ASSIGN_OR_RETURN(const auto share, budget_.Acquire(ticket, need, patience_));
    std::unique_ptr<WorkerProcess> worker = TakeIdle();
    worker->SetOwner({&ticket.stop(), share.get(), budget_.most_threads_for_one()});
    absl::Status status = work(*worker);
    worker->SetOwner({});
    {
      const std::lock_guard lock(mutex_);
      idle_.push_back(std::move(worker));
    }
    if (status.ok() || !share->gave_way()) return status;
    need = {.bytes = 2 * share->bytes(), .is_small = length == Length::kShort};
  }
}

}  // namespace content
