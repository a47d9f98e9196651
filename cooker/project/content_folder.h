// The folder of derived files: where it is, and what can go wrong with its file system.

#ifndef CONTENT_COOKER_PROJECT_CONTENT_FOLDER_H_
#define CONTENT_COOKER_PROJECT_CONTENT_FOLDER_H_

#include <chrono>
#include <optional>
#include <string>

#include "base/file_system.h"
#include "cooker/project/project.h"

namespace content {

// The absolute path that the configuration gives.
std::string ConfiguredContentFolder(const std::string& root, const Config& config);

// Makes the folder if need be. One that content.toml names must be ours alone, and stays locked for
// as long as the result lives.
absl::StatusOr<std::optional<File>> ClaimContentFolder(const Project& project);
absl::Status MakeContentFolder(const Project& project);

// Adds the cause to a failure, if the file system is full or lacks something that we need.
absl::Status WithFileSystemCause(const Project& project, const absl::Status& failure);

// Even reading the catalog takes a little room. A small file holds that, for a command that is to
// make room on a full disk. Releasing returns whether it had to.
void KeepReserve(const Project& project);
bool ReleaseReserveIfFull(const Project& project);

// Making a file in a folder that someone is deleting would make that fail.
class DeletionWatch {
 public:
  // Whether the folder is gone, or holds as much as it did a second ago. Ask until it is.
  bool IsOver(const std::string& folder);

 private:
  size_t count_ = SIZE_MAX;
  std::chrono::steady_clock::time_point counted_at_;
};

}  // namespace content

#endif  // CONTENT_COOKER_PROJECT_CONTENT_FOLDER_H_
