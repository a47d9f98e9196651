#include "client/pending_load.h"

namespace content {
namespace {

void FollowWants(PendingLoad& load) {
  if (load.wants.empty() || load.wants.rbegin()->first == load.priority.get()) return;
  load.priority.Set(load.wants.rbegin()->first);
  for (Want& need : load.needs) need.SetPriority(load.priority.get());
}

}  // namespace

Want::Want(std::shared_ptr<PendingLoad> load, int priority)
    : load_(std::move(load)), priority_(priority) {
  if (load_ == nullptr || load_->result) return;
  ++load_->wants[priority_];
  FollowWants(*load_);
}

Want& Want::operator=(Want&& other) noexcept {
  load_.swap(other.load_);
  std::swap(priority_, other.priority_);
  return *this;
}

Want::~Want() {
  if (load_ == nullptr || load_->result) return;
  if (--load_->wants[priority_] == 0) load_->wants.erase(priority_);
  FollowWants(*load_);
}

}  // namespace content
