#include "cooker/publish/bulk_writer.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>

#include "base/status.h"

namespace content {
namespace {

constexpr uint64_t kWindow = 4 << 20;
constexpr uint64_t kFirstDirect = 2 * kWindow;
constexpr uint64_t kHugePage = 2 << 20;

}  // namespace

char* BulkWriter::Window(uint64_t offset) const {
  return windows_.get() + offset / kWindow % 2 * kWindow;
}

absl::Status BulkWriter::Start() {
  constexpr uint64_t kMapped = 2 * kWindow + kHugePage;
  void* mapped = mmap(nullptr, kMapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return ErrnoError(errno, "find memory to write", file_->path());
  // Huge pages make each request a few pieces, and not a thousand.
  madvise(mapped, kMapped, MADV_HUGEPAGE);
  void* aligned = mapped;
  size_t room = kMapped;
  windows_.reset(static_cast<char*>(std::align(kHugePage, 2 * kWindow, aligned, room)),
                 [mapped](char* /*windows*/) { munmap(mapped, kMapped); });
  ASSIGN_OR_RETURN(File direct, File::Open(file_->path(), File::Mode::kUpdate));
  // Where the file system refuses this, the writes go through the page cache.
  fcntl(direct.fd(), F_SETFL, O_DIRECT);
  direct_ = std::make_unique<const File>(std::move(direct));
  return absl::OkStatus();
}

absl::Status BulkWriter::Write(uint64_t offset, std::string_view bytes) {
  if (offset < kFirstDirect) {
    const std::string_view cached = bytes.substr(0, kFirstDirect - offset);
    RETURN_IF_ERROR(file_->WriteAt(offset, cached));
    offset += cached.size();
    bytes.remove_prefix(cached.size());
  }
  if (bytes.empty()) return absl::OkStatus();
  if (end_ == 0) {
    RETURN_IF_ERROR(Start());
    end_ = kFirstDirect;
  }
  RETURN_IF_ERROR(Add(std::string(offset - end_, '\0')));
  return Add(bytes);
}

absl::Status BulkWriter::Add(std::string_view bytes) {
  while (!bytes.empty()) {
    const uint64_t start = end_ / kWindow * kWindow;
    const size_t taken = bytes.copy(Window(start) + (end_ - start), start + kWindow - end_);
    bytes.remove_prefix(taken);
    end_ += taken;
    if (end_ < start + kWindow) break;
    RETURN_IF_ERROR(AwaitWindow());
    writing_ = std::async(std::launch::async, [this, start] {
      const std::string_view window(Window(start), kWindow);
      absl::Status status = direct_->WriteAt(start, window);
      if (absl::IsInvalidArgument(status)) status = file_->WriteAt(start, window);
      // A disk with a cache of its own starts on most of the work only when it is told to sync.
      return status.ok() && start / kWindow % 2 == 0 ? file_->Sync() : status;
    });
  }
  return absl::OkStatus();
}

absl::Status BulkWriter::AwaitWindow() {
  return writing_.valid() ? writing_.get() : absl::OkStatus();
}

absl::Status BulkWriter::Finish() {
  RETURN_IF_ERROR(AwaitWindow());
  const uint64_t start = end_ / kWindow * kWindow;
  return file_->WriteAt(start, {Window(start), end_ - start});
}

}  // namespace content
