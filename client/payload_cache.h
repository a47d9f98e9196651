// Payloads from a remote daemon, on disk, in files named by their hash and size. Several processes
// may share a folder. Each file is checked as it is read, so any damage is a miss. Thread-safe.

#ifndef CONTENT_CLIENT_PAYLOAD_CACHE_H_
#define CONTENT_CLIENT_PAYLOAD_CACHE_H_

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "base/bytes.h"
#include "format/resource_table.h"

namespace content {

class PayloadCache {
 public:
  PayloadCache(std::string folder, uint64_t capacity)
      : folder_(std::move(folder)), capacity_(capacity) {}

  // The payload, mapped, if it is here.
  std::optional<Bytes> Find(const ResourceRow& row) const;
  // Nothing if it is not here and cannot be kept here.
  absl::StatusOr<std::optional<Bytes>> Get(
      const ResourceRow& row, const std::function<absl::Status(const ChunkSink&)>& fetch);

 private:
  std::string PathOf(const ResourceRow& row) const;
  void MakeRoom(uint64_t size);

  const std::string folder_;
  const uint64_t capacity_;
  std::mutex mutex_;
  std::optional<uint64_t> used_;  // As last counted, plus what was added since.
};

}  // namespace content

#endif  // CONTENT_CLIENT_PAYLOAD_CACHE_H_
