// One block of a pak of version 2: the unit that is compressed, hashed and read.

#ifndef CONTENT_FORMAT_PAK_BLOCK_H_
#define CONTENT_FORMAT_PAK_BLOCK_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "base/byte_source.h"

namespace content {

inline constexpr uint32_t kLargestBlock = 1 << 20;
inline constexpr uint32_t kLargestFilterStride = 256;

// Reorders a block of records, such as vertices, so that like bytes lie together: the first `lane`
// bytes of every record, then the next, and so on. Bytes past the last whole record stay last.
struct BlockFilter {
  uint16_t stride = 0;  // 0 for no filter.
  uint8_t lane = 0;     // 1, 2 or 4, and a divisor of the stride.
  bool delta = false;   // Each lane is a number, stored as its step from the record before.

  void Fields(auto& f) { f(stride, lane, delta); }
};

struct PakBlock {
  uint64_t offset = 0;
  uint32_t stored_size = 0;
  uint32_t size = 0;
  uint64_t hash = 0;    // Of the stored bytes.
  uint8_t padding = 0;  // The zeros before it.
  BlockFilter filter;

  bool is_compressed() const { return stored_size != size; }
  void Fields(auto& f) { f(offset, stored_size, size, hash, padding, filter); }
};

// Has no offset yet.
struct PackedBlock {
  PakBlock record;
  std::string bytes;
};

// `stride` is the size of the records that `bytes` holds, or 0. Takes the filter that suits them
// best, and stores them as they are if compression gains next to nothing.
PackedBlock CompressBlock(std::string_view bytes, uint32_t stride);
PackedBlock StoreBlock(std::string_view bytes);
// A quick estimate for a sample.
bool IsWorthCompressing(std::string_view bytes, uint32_t stride);

// Checks that the record is within the limits and the first `body_size` bytes of the pak, and that
// its stored bytes, which this gives, have its hash.
absl::StatusOr<Bytes> ReadBlock(const PakBlock& block, const ByteSource& pak, uint64_t body_size);
// `stored` is what that gave for a compressed block. `out` has room for its size.
absl::Status ExpandBlock(const PakBlock& block, std::string_view stored, char* out);

// One zstd frame. Expanding fails unless that makes exactly `size` bytes.
std::string Compress(std::string_view bytes);
bool Expand(std::string_view frame, char* out, size_t size);

}  // namespace content

#endif  // CONTENT_FORMAT_PAK_BLOCK_H_
