// A cook server's uploads, results and lists of inputs, over any store. Each object is checked as
// it is read, so damage is a miss, and the next cook replaces it.

#ifndef CONTENT_SERVER_TEAM_TEAM_CACHE_H_
#define CONTENT_SERVER_TEAM_TEAM_CACHE_H_

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "server/team/object_store.h"
#include "server/team/protocol.h"

namespace content {

// Thread-safe. What is missing is NotFound.
class TeamCache {
 public:
  explicit TeamCache(std::unique_ptr<ObjectStore> store) : store_(std::move(store)) {}

  // These take and give blobs as PackBlob makes them.
  absl::StatusOr<std::string> GetUpload(const Sha256Digest& name) { return Get("uploads", name); }
  absl::Status PutUpload(const Sha256Digest& name, std::string_view blob) {
    return Put("uploads", name, blob);
  }
  absl::StatusOr<std::string> GetResult(const Sha256Digest& key) { return Get("results", key); }
  absl::Status PutResult(const Sha256Digest& job, const InputStates& inputs, std::string_view blob);

  bool is_remote() const { return store_->is_remote(); }

  absl::StatusOr<bool> HasResult(const Sha256Digest& key);
  // What earlier runs of the job read, the latest first.
  absl::StatusOr<InputLists> Candidates(const Sha256Digest& job);

 private:
  absl::StatusOr<std::string> Get(std::string_view kind, const Sha256Digest& key);
  absl::Status Put(std::string_view kind, const Sha256Digest& key, std::string_view bytes);

  std::unique_ptr<ObjectStore> store_;
};

}  // namespace content

#endif  // CONTENT_SERVER_TEAM_TEAM_CACHE_H_
