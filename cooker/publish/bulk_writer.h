// Fills a new file from start to end. Past its first few megabytes the bytes go straight to the
// disk, from another thread. That takes a tenth of the processor time that the page cache does, and
// leaves a publish little to wait for. Nothing may read the file before Finish().

#ifndef CONTENT_COOKER_PUBLISH_BULK_WRITER_H_
#define CONTENT_COOKER_PUBLISH_BULK_WRITER_H_

#include <future>
#include <memory>
#include <string_view>

#include "base/file_system.h"

namespace content {

class BulkWriter {
 public:
  explicit BulkWriter(std::shared_ptr<const File> file) : file_(std::move(file)) {}

  // `offset` is not before the end of the last write; what lies between is zeros. A failure may be
  // that of an earlier write.
  absl::Status Write(uint64_t offset, std::string_view bytes);
  // It does not sync the last bytes.
  absl::Status Finish();

 private:
  absl::Status Start();
  absl::Status Add(std::string_view bytes);
  absl::Status AwaitWindow();
  char* Window(uint64_t offset) const;

  std::shared_ptr<const File> file_;
  std::unique_ptr<const File> direct_;
  std::shared_ptr<char> windows_;  // One fills while the other is written.
  uint64_t end_ = 0;
  std::future<absl::Status> writing_;  // Last, so that it ends before what it uses.
};

}  // namespace content

#endif  // CONTENT_COOKER_PUBLISH_BULK_WRITER_H_
