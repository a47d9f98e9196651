#include "client/call_limits.h"

namespace content {
namespace {

thread_local CallLimits* of_this_thread = nullptr;

}  // namespace

void CallLimits::ApplyToThisThread() { of_this_thread = this; }
CallLimits* CallLimits::OfThisThread() { return of_this_thread; }

void CallLimits::CancelRunning() {
  const std::lock_guard lock(mutex_);
  for (const std::function<void()>& cancel : running_) cancel();
}

void CallLimits::CancelAll() {
  {
    const std::lock_guard lock(mutex_);
    cancels_all_ = true;
  }
  CancelRunning();
}

CallLimits::Running::Running(CallLimits* limits, std::function<void()> cancel) : limits_(limits) {
  if (limits_ == nullptr) return;
  const std::lock_guard lock(limits_->mutex_);
  if (limits_->cancels_all_) cancel();
  place_ = limits_->running_.insert(limits_->running_.end(), std::move(cancel));
}

CallLimits::Running::~Running() {
  if (limits_ == nullptr) return;
  const std::lock_guard lock(limits_->mutex_);
  limits_->running_.erase(place_);
}

}  // namespace content
