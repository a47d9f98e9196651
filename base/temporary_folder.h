#ifndef CONTENT_BASE_TEMPORARY_FOLDER_H_
#define CONTENT_BASE_TEMPORARY_FOLDER_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace content {

// A private folder under $TMPDIR, removed with all that it holds when this goes.
class TemporaryFolder {
 public:
  static absl::StatusOr<std::unique_ptr<TemporaryFolder>> Make();
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }

 private:
  explicit TemporaryFolder(std::string path) : path_(std::move(path)) {}

  const std::string path_;
};

}  // namespace content

#endif  // CONTENT_BASE_TEMPORARY_FOLDER_H_
