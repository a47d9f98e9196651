#include "server/access/calls.h"

#include "base/metrics/metrics.h"

namespace content {

Calls::Entry Calls::Begin(std::string subscriber) {
  const std::lock_guard lock(mutex_);
  if (!subscriber.empty()) SetLevel(Level::kClients, ++subscribers_);
  SetLevel(Level::kCalls, calls_.size() + 1);
  return calls_.insert(calls_.end(), std::move(subscriber));
}

void Calls::End(Entry entry) {
  const std::lock_guard lock(mutex_);
  if (!entry->empty()) SetLevel(Level::kClients, --subscribers_);
  calls_.erase(entry);
  SetLevel(Level::kCalls, calls_.size());
  ended_.notify_all();
}

std::vector<std::string> Calls::Subscribers() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> peers;
  for (const std::string& peer : calls_) {
    if (!peer.empty()) peers.push_back(peer);
  }
  return peers;
}

bool Calls::AwaitNone(std::chrono::system_clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  const bool any = calls_.size() > subscribers_;
  ended_.wait_until(lock, deadline, [&] { return calls_.empty(); });
  return any;
}

}  // namespace content
