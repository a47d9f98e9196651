// Where a cook server keeps what it has. Anything in it may vanish at any time.

#ifndef CONTENT_SERVER_TEAM_OBJECT_STORE_H_
#define CONTENT_SERVER_TEAM_OBJECT_STORE_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace content {

// Thread-safe. A name is a few segments of small letters and digits. A missing object is NotFound.
class ObjectStore {
 public:
  virtual ~ObjectStore() = default;

  virtual absl::StatusOr<bool> Has(const std::string& name) = 0;
  virtual absl::StatusOr<std::string> Get(const std::string& name) = 0;
  // Whole or not at all.
  virtual absl::Status Put(const std::string& name, std::string_view bytes) = 0;
  // Whether a read is a trip over the network, and so worth a thread.
  virtual bool is_remote() const = 0;
};

// Drops what was used longest ago to stay within `cap` bytes. One process at a time can have a
// folder.
absl::StatusOr<std::unique_ptr<ObjectStore>> OpenFolderStore(const std::string& folder,
                                                             uint64_t cap);

struct S3Options {
  std::string url;       // s3://bucket, or s3://bucket/prefix.
  std::string endpoint;  // Such as https://host:port.
  std::string region = "us-east-1";
  std::string credentials;  // A file of NAME=value lines, to take the place of the environment.
};

// Fails unless the bucket can be written and read.
absl::StatusOr<std::unique_ptr<ObjectStore>> OpenS3Store(const S3Options& options);

}  // namespace content

#endif  // CONTENT_SERVER_TEAM_OBJECT_STORE_H_
