#include "cooker/jobs/job_budget.h"

#include <algorithm>

#include "base/machine.h"
#include "base/parallel.h"
#include "base/text.h"

namespace content {
namespace {

using namespace std::chrono_literals;
using Need = JobBudget::Need;

// Starting a job this small again would cost more than its memory is worth.
constexpr uint64_t kTooSmallToGiveWay = 64 << 20;
constexpr auto kLongForASmallJob = 100ms;

}  // namespace

JobBudget::Share::~Share() {
  const std::lock_guard lock(budget_.mutex_);
  budget_.running_.remove(this);
  budget_.waiting_.remove(this);
  budget_.Admit();
}

bool JobBudget::Share::Use(uint64_t bytes) {
  const std::lock_guard lock(budget_.mutex_);
  need_.bytes = std::max(need_.bytes, bytes);
  gave_way_ |= budget_.MustGiveWay(*this);
  return !gave_way_;
}

size_t JobBudget::Share::ClaimThreads() {
  const size_t most = budget_.most_threads_for_one();
  const std::lock_guard lock(budget_.mutex_);
  if (const size_t used = budget_.ThreadsInUse(); threads_ > 0 && used < most)
    threads_ += most - used;
  return std::max<size_t>(threads_, 1);
}

void JobBudget::SetSize(size_t threads, uint64_t memory_mb) {
  static const uint64_t machine_memory = MachineMemory();
  const std::lock_guard lock(mutex_);
  threads_ = threads == 0 ? CoreCount() : threads;
  bytes_ = memory_mb == 0 ? machine_memory / 4 * 3 : memory_mb << 20;
  Admit();
}

size_t JobBudget::threads() const {
  const std::lock_guard lock(mutex_);
  return threads_;
}

size_t JobBudget::most_threads_for_one() const { return std::min(threads(), CoreCount()); }

absl::StatusOr<std::unique_ptr<JobBudget::Share>> JobBudget::Acquire(
    const Ticket& ticket, Need need, std::chrono::seconds patience) {
  auto share = std::make_unique<Share>(*this, ticket, need);
  std::unique_lock lock(mutex_);
  waiting_.push_back(share.get());
  Admit();
  const bool in_time = admitted_.wait_for(
      lock, patience, [&] { return ticket.stop() || share->start_ != Clock::time_point(); });
  lock.unlock();
  if (ticket.stop()) return absl::CancelledError("the cook was stopped");
  if (in_time) return share;
  return absl::ResourceExhaustedError(Cat("no worker came free in ", patience.count(), " seconds"));
}

void JobBudget::Reconsider() {
  const std::lock_guard lock(mutex_);
  Admit();
  admitted_.notify_all();
}

void JobBudget::Admit() {
  if (Share* extra = BeyondBudget(); extra != nullptr && ThreadsInUse() < threads_)
    extra->threads_ = 1;
  for (const auto counts : {+[](const Need& need) { return need.only_memory; },
                            +[](const Need& need) { return !need.only_memory; }}) {
    for (Share* next = nullptr; (next = FirstWaiting(counts)) != nullptr && HasRoomFor(*next);)
      Start(*next, next->need_.only_memory ? 0 : 1);
  }
  Share* small = FirstWaiting([](const Need& need) { return need.is_small; });
  if (small != nullptr && BeyondBudget() == nullptr &&
      (small->need_.bytes <= kTooSmallToGiveWay || BytesInUse() + small->need_.bytes <= bytes_) &&
      std::any_of(running_.begin(), running_.end(), [&](const Share* other) {
        return other->ticket_.rank() < small->ticket_.rank();
      }))
    Start(*small, 0);
}

void JobBudget::Start(Share& share, size_t threads) {
  waiting_.remove(&share);
  running_.push_back(&share);
  share.threads_ = threads;
  share.start_ = Clock::now();
  admitted_.notify_all();
}

size_t JobBudget::ThreadsInUse() const {
  size_t threads = 0;
  for (const Share* share : running_) threads += share->threads_;
  return threads;
}

uint64_t JobBudget::BytesInUse() const {
  uint64_t bytes = 0;
  for (const Share* share : running_) bytes += share->need_.bytes;
  return bytes;
}

bool JobBudget::HasRoomFor(const Share& share) const {
  const size_t taken =
      share.need_.only_memory
          ? std::count_if(running_.begin(), running_.end(),
                          [](const Share* other) { return other->need_.only_memory; })
          : ThreadsInUse();
  return running_.empty() || (taken < threads_ && BytesInUse() + share.need_.bytes <= bytes_);
}

JobBudget::Share* JobBudget::BeyondBudget() const {
  const auto found = std::find_if(running_.begin(), running_.end(), [](const Share* share) {
    return share->threads_ == 0 && !share->need_.only_memory;
  });
  return found == running_.end() ? nullptr : *found;
}

JobBudget::Share* JobBudget::FirstWaiting(bool (*counts)(const Need&)) const {
  Share* first = nullptr;
  for (Share* share : waiting_) {
    if (counts(share->need_) &&
        (first == nullptr || share->ticket_.order() > first->ticket_.order()))
      first = share;
  }
  return first;
}

bool JobBudget::MustGiveWay(const Share& share) const {
  if (&share == BeyondBudget() && Clock::now() - share.start_ > kLongForASmallJob) {
    const Share* small = FirstWaiting([](const Need& need) { return need.is_small; });
    if (small != nullptr && small->ticket_.rank() > share.ticket_.rank()) return true;
  }
  const auto is_large = [](const Share* other) {
    return other->need_.bytes > kTooSmallToGiveWay && !other->need_.only_memory;
  };
  const auto youngest = std::find_if(running_.rbegin(), running_.rend(), is_large);
  return BytesInUse() > bytes_ && youngest != running_.rend() && *youngest == &share &&
         std::count_if(running_.begin(), running_.end(), is_large) > 1;
}

}  // namespace content
