// Gives sources their ids, and knows one root or pak by any spelling of its path.

#ifndef CONTENT_CONTAINER_MOUNT_TABLE_H_
#define CONTENT_CONTAINER_MOUNT_TABLE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "container/virtual_path_resolver.h"

namespace content {

class MountTable {
 public:
  // The id that the root or pak at this path has, if it is mounted.
  std::optional<SourceId> IdOf(const std::string& path) const;

  // With no container yet. `path` is a daemon's address if `is_file` is false.
  absl::StatusOr<MountedSource> Add(const std::string& path, bool is_pak, bool is_file = true);

  // Its id is never given again.
  void Remove(SourceId id);

 private:
  std::vector<std::pair<std::string, SourceId>> spellings_;
  SourceId next_pak_ = 0;
  SourceId next_loose_ = kFirstLooseSource;
};

// One spelling for a file, which holds also once the file is gone.
std::string PlaceOf(const std::string& path);

}  // namespace content

#endif  // CONTENT_CONTAINER_MOUNT_TABLE_H_
