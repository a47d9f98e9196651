#include "cooker/jobs/packed_payloads.h"

namespace content {

std::shared_ptr<const PackedPayload> PackedPayloads::Hold(const Hash128& result,
                                                          const PackedPayload& payload) {
  constexpr uint64_t kMostBytes = 96 << 20;
  const std::lock_guard lock(mutex_);
  if (barred_.contains(result)) return nullptr;
  uint64_t bytes = payload.packed_size;
  for (auto entry = held_.begin(); entry != held_.end();) {
    std::shared_ptr<const PackedPayload> other = entry->second.lock();
    if (other != nullptr && entry->first == result) return other;
    bytes += other == nullptr ? 0 : other->packed_size;
    entry = other == nullptr ? held_.erase(entry) : std::next(entry);
  }
  if (bytes > kMostBytes) return nullptr;
  auto held = std::make_shared<const PackedPayload>(payload);
  held_[result] = held;
  return held;
}

std::shared_ptr<const PackedPayload> PackedPayloads::Find(const Hash128& result) const {
  const std::lock_guard lock(mutex_);
  const auto found = held_.find(result);
  return found == held_.end() ? nullptr : found->second.lock();
}

void PackedPayloads::Bar(const Hash128& result) {
  const std::lock_guard lock(mutex_);
  barred_.insert(result);
  held_.erase(result);
}

}  // namespace content
