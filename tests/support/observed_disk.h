// Sees every file operation of this process, SQLite's too, for as long as it lives.

#ifndef CONTENT_TESTS_SUPPORT_OBSERVED_DISK_H_
#define CONTENT_TESTS_SUPPORT_OBSERVED_DISK_H_

#include <atomic>
#include <functional>
#include <string>

#include "base/file_system.h"

namespace content {

class ObservedDisk : public FileObserver {
 public:
  // Gives the errno to fail with, or 0. Calls to it never overlap, and it may use the file system.
  using Decide = std::function<int(FileOperation operation, const std::string& path)>;

  explicit ObservedDisk(Decide decide);
  ~ObservedDisk() override;

  int Before(FileOperation operation, const std::string& path) override;

  // Of all connections, since the program started.
  static int64_t sql_statements();
  static int64_t sql_steps();

 private:
  Decide decide_;
};

}  // namespace content

#endif  // CONTENT_TESTS_SUPPORT_OBSERVED_DISK_H_
