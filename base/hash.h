#ifndef CONTENT_BASE_HASH_H_
#define CONTENT_BASE_HASH_H_

#include <compare>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/system.h"

namespace content {

// An XXH3-128 value. All zero means none.
struct Hash128 {
  uint64_t high = 0;
  uint64_t low = 0;

  bool empty() const { return high == 0 && low == 0; }
  std::string ToHex() const;

  // Sums modulo 2^128, for digests of sets that change one member at a time.
  Hash128& operator+=(const Hash128& other);
  Hash128& operator-=(const Hash128& other);

  auto operator<=>(const Hash128&) const = default;
  void Fields(auto& f) { f(high, low); }
};

Hash128 HashBytes(std::string_view bytes);
uint64_t HashBytes64(std::string_view bytes);
std::string ToHex(const Sha256Digest& digest);

// HashBytes of everything added, without holding it all.
class Hasher {
 public:
  Hasher();
  void Add(std::string_view bytes);
  // Adds what it is given, and passes it on to `next` if there is one.
  ChunkSink Sink(ChunkSink next = nullptr);
  Hash128 Finish() const;
  uint64_t Finish64() const;  // HashBytes64 of the same.

 private:
  std::shared_ptr<void> state_;
};

}  // namespace content

#endif  // CONTENT_BASE_HASH_H_
