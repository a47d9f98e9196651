#include "base/hash.h"

#include <xxhash.h>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"

namespace content {

std::string Hash128::ToHex() const { return absl::StrFormat("%016x%016x", high, low); }

Hash128& Hash128::operator+=(const Hash128& other) {
  const uint64_t sum = low + other.low;
  high += other.high + (sum < low ? 1 : 0);
  low = sum;
  return *this;
}

Hash128& Hash128::operator-=(const Hash128& other) {
  high -= other.high + (low < other.low ? 1 : 0);
  low -= other.low;
  return *this;
}

Hash128 HashBytes(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

uint64_t HashBytes64(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::string ToHex(const Sha256Digest& digest) {
  return absl::BytesToHexString({reinterpret_cast<const char*>(digest.data()), digest.size()});
}

Hasher::Hasher() : state_(XXH3_createState(), XXH3_freeState) {
  XXH3_128bits_reset(static_cast<XXH3_state_t*>(state_.get()));
}

void Hasher::Add(std::string_view bytes) {
  XXH3_128bits_update(static_cast<XXH3_state_t*>(state_.get()), bytes.data(), bytes.size());
}

Hash128 Hasher::Finish() const {
  const XXH128_hash_t hash = XXH3_128bits_digest(static_cast<XXH3_state_t*>(state_.get()));
  return {hash.high64, hash.low64};
}

uint64_t Hasher::Finish64() const {
  return XXH3_64bits_digest(static_cast<XXH3_state_t*>(state_.get()));
}

ChunkSink Hasher::Sink(ChunkSink next) {
  return [this, next = std::move(next)](std::string_view chunk) {
    Add(chunk);
    return next ? next(chunk) : absl::OkStatus();
  };
}

}  // namespace content
