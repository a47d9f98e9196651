#include "server/leases.h"

#include <cerrno>
#include <csignal>

#include "base/text.h"

namespace content {

void Leases::NotePeer(const std::string& peer, pid_t process) {
  const std::lock_guard lock(mutex_);
  peers_[peer] = process;
}

absl::StatusOr<uint64_t> Leases::Pin(std::shared_ptr<const Snapshot> snapshot, Clock::duration time,
                                     const std::string& peer) {
  constexpr size_t kMostPins = 4096;
  const std::lock_guard lock(mutex_);
  if (pins_.size() >= kMostPins)
    return absl::ResourceExhaustedError(
        Cat("there are ", kMostPins, " pins already; unpin those that are done with"));
  const uint64_t pin = random_() | 1;
  pins_[pin] = {std::move(snapshot), Clock::now() + time, peers_.contains(peer) ? peers_[peer] : 0};
  return pin;
}

std::shared_ptr<const Snapshot> Leases::Renew(uint64_t pin, Clock::duration time) {
  const std::lock_guard lock(mutex_);
  const auto found = pins_.find(pin);
  if (found == pins_.end()) return nullptr;
  found->second.until = Clock::now() + time;
  return found->second.snapshot;
}

void Leases::Unpin(uint64_t pin) {
  const std::lock_guard lock(mutex_);
  pins_.erase(pin);
}

bool Leases::WriteOrCancel(const std::function<bool()>& write, std::function<void()> cancel) {
  std::unique_lock lock(mutex_);
  const auto entry = writes_.emplace(writes_.end(), Clock::now(), std::move(cancel));
  lock.unlock();
  const bool written = write();
  lock.lock();
  writes_.erase(entry);
  return written;
}

void Leases::Expire() {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  std::erase_if(pins_, [&](const auto& pin) {
    return pin.second.until <= now ||
           (pin.second.process > 0 && kill(pin.second.process, 0) != 0 && errno == ESRCH);
  });
  for (const auto& [start, cancel] : writes_) {
    if (now - start > longest_stall_) cancel();
  }
}

}  // namespace content
