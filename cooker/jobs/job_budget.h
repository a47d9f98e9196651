// The threads and the memory that all jobs share.
//
// A job's memory cannot be told from its source, so it starts on a guess and reports what it really
// uses. While the sum is past the budget, the youngest large job gives way, and later starts again
// with room for what it has shown that it needs. The oldest job never gives way, so the cook goes
// on.
//
// One small job may run beyond the budget if it outranks a running one. So a save does not wait
// behind large textures. It gives way in its turn if it proves slow and a newer save is waiting.

#ifndef CONTENT_COOKER_JOBS_JOB_BUDGET_H_
#define CONTENT_COOKER_JOBS_JOB_BUDGET_H_

#include <chrono>
#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>

#include "absl/status/statusor.h"
#include "cooker/jobs/ticket.h"

namespace content {

// Thread-safe.
class JobBudget {
 public:
  using Clock = std::chrono::steady_clock;

  struct Need {
    uint64_t bytes = 0;
    bool is_small = false;
    // It only holds a file for the team. As many of those run at once as there are threads.
    bool only_memory = false;
  };

  // One running job's part of the budget, given back when this goes.
  class Share {
   public:
    Share(JobBudget& budget, const Ticket& ticket, Need need)
        : budget_(budget), ticket_(ticket), need_(need) {}
    Share(const Share&) = delete;
    ~Share();

    // Reports the job's memory. False means that it must give way.
    bool Use(uint64_t bytes);
    // Takes whatever threads are idle, and gives how many the job has then.
    size_t ClaimThreads();

    bool gave_way() const { return gave_way_; }
    uint64_t bytes() const { return need_.bytes; }

   private:
    friend class JobBudget;

    JobBudget& budget_;
    const Ticket& ticket_;
    // The budget's mutex guards these.
    Need need_;
    size_t threads_ = 0;  // Of the budget's own: none for the one that runs beyond it.
    Clock::time_point start_;
    bool gave_way_ = false;
  };

  // Zero means by the machine's size: a thread for each core, and three quarters of its memory.
  void SetSize(size_t threads, uint64_t memory_mb);
  size_t threads() const;
  // The most that one job can come to have.
  size_t most_threads_for_one() const;

  // Waits for room. Cancelled if the ticket is stopped, and ResourceExhausted after `patience`.
  absl::StatusOr<std::unique_ptr<Share>> Acquire(const Ticket& ticket, Need need,
                                                 std::chrono::seconds patience = kForAYear);
  // Call after raising or stopping a ticket.
  void Reconsider();

  static constexpr std::chrono::seconds kForAYear{365 * 24 * 3600};

 private:
  // The caller holds the mutex.
  void Admit();
  void Start(Share& share, size_t threads);
  size_t ThreadsInUse() const;
  uint64_t BytesInUse() const;
  bool HasRoomFor(const Share& share) const;
  Share* BeyondBudget() const;
  Share* FirstWaiting(bool (*counts)(const Need&)) const;
  bool MustGiveWay(const Share& share) const;

  mutable std::mutex mutex_;  // Guards the rest.
  std::condition_variable admitted_;
  size_t threads_ = 1;
  uint64_t bytes_ = UINT64_MAX;
  std::list<Share*> waiting_;
  std::list<Share*> running_;  // Oldest first.
};

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_JOB_BUDGET_H_
