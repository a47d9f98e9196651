// A file's bytes, wherever they are: in memory, mapped, or behind a function that reads them.

#ifndef CONTENT_BASE_BYTE_SOURCE_H_
#define CONTENT_BASE_BYTE_SOURCE_H_

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "base/bytes.h"

namespace content {

// Cheap to copy, and safe to use from several threads.
class ByteSource {
 public:
  using ReadFunction = std::function<absl::Status(uint64_t offset, std::span<char> out)>;

  // NOLINTNEXTLINE(google-explicit-constructor): bytes are the plainest source of bytes.
  ByteSource(Bytes bytes = {}) : size_(bytes.size()), bytes_(std::move(bytes)) {}
  ByteSource(uint64_t size, ReadFunction read) : size_(size), read_(std::move(read)) {}
  // A part of a file, or with no size the rest. Its pages leave the process's memory whenever
  // nothing that was read from them is held.
  static absl::StatusOr<ByteSource> Map(const std::string& path, uint64_t offset,
                                        std::optional<uint64_t> size);

  uint64_t size() const { return size_; }
  // Whether a read copies nothing, and gives the same bytes each time.
  bool is_in_place() const { return !read_; }

  // The range is within it. Where `alignment` is more than 16, bytes in place need only have 16.
  absl::StatusOr<Bytes> Read(uint64_t offset, uint64_t size, size_t alignment = 1) const;
  absl::Status Stream(uint64_t offset, uint64_t size, const ChunkSink& sink) const;

 private:
  class Pages;

  uint64_t size_;
  Bytes bytes_;
  std::shared_ptr<Pages> pages_;
  ReadFunction read_;
};

// Takes uninitialised memory, and has `fill` write it. ResourceExhausted if there is none.
absl::StatusOr<Bytes> MakeBytes(size_t size, size_t alignment,
                                const std::function<absl::Status(char* out)>& fill);

}  // namespace content

#endif  // CONTENT_BASE_BYTE_SOURCE_H_
