// What travels between a workstation and a cook server: a zstd frame, after its XXH3-128. That
// finds damage, and no more is to be had from a hash that comes with the bytes. An upload is also
// checked against the SHA-256 that names it.

#ifndef CONTENT_SERVER_TEAM_BLOB_H_
#define CONTENT_SERVER_TEAM_BLOB_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/hash.h"

struct ZSTD_DCtx_s;

namespace content {

std::string PackBlob(std::string_view bytes);

// Unpacks a blob a piece at a time. Whatever is wrong with it is DataLoss.
class BlobReader {
 public:
  // Checks its hash. `packed` must outlive the reader.
  static absl::StatusOr<BlobReader> Open(std::string_view packed);

  uint64_t remaining() const { return remaining_; }

  // These take the next `size` bytes.
  absl::Status Stream(uint64_t size, const ChunkSink& sink);
  absl::StatusOr<std::string> Read(uint64_t size);

 private:
  BlobReader(std::string_view frame, uint64_t size);

  std::string_view frame_;  // What zstd has yet to see.
  uint64_t remaining_;
  std::shared_ptr<ZSTD_DCtx_s> context_;
  std::string piece_;
};

}  // namespace content

#endif  // CONTENT_SERVER_TEAM_BLOB_H_
