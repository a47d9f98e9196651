#include "cooker/schedule/background.h"

#include <algorithm>
#include <utility>

namespace content {

Background::~Background() {
  stop_ = true;
  workers_.budget().Reconsider();
}

void Background::SetSize(size_t threads, bool has_team) {
  constexpr size_t kForTeam = 12;
  job_capacity_ = has_team ? std::max(threads, kForTeam) : threads;
  // A document's link waits for a worker, and other links should go on meanwhile.
  link_capacity_ = threads + 1;
  jobs_.SetCapacity(job_capacity_);
  links_.SetCapacity(link_capacity_);
}

void Background::Reconsider() {
  jobs_.Reconsider();
  links_.Reconsider();
  workers_.budget().Reconsider();
}

void Background::RunJob(std::shared_ptr<const Ticket> ticket, Work work) {
  Run(jobs_, std::move(ticket), std::move(work));
}

void Background::RunLink(std::shared_ptr<const Ticket> ticket, Work work) {
  Run(links_, std::move(ticket), std::move(work));
}

void Background::Run(ThreadPool& pool, std::shared_ptr<const Ticket> ticket, Work work) {
  pool.Submit(std::move(ticket), [this, work = std::move(work)] {
    if (stop_) return;
    Then then = work();
    std::unique_lock lock(mutex_);
    finished_.push_back(std::move(then));
    const bool is_first = finished_.size() == 1;
    lock.unlock();
    if (is_first) wake_();
  });
}

std::vector<Background::Then> Background::TakeFinished() {
  const std::lock_guard lock(mutex_);
  return std::exchange(finished_, {});
}

}  // namespace content
