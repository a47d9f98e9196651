// What system_posix.cc and file_system.cc share. Each of their operations on a file asks the
// FileObserver first, so a test can count operations, fail the Nth, or model a power cut.

#ifndef CONTENT_BASE_POSIX_H_
#define CONTENT_BASE_POSIX_H_

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"

namespace content {

enum class FileOperation : uint8_t {
  kRead,        // Anything that changes nothing.
  kWrite,       // A file's content or size.
  kName,        // A folder's entries.
  kSync,        // One file or folder.
  kSyncVolume,  // The whole file system.
};

class FileObserver {
 public:
  virtual ~FileObserver() = default;
  // Returns the errno to fail with, or 0. Called from any thread.
  virtual int Before(FileOperation operation, const std::string& path) = 0;
};

inline std::atomic<FileObserver*> current_file_observer = nullptr;

// For tests. Null removes it.
inline void SetFileObserver(FileObserver* observer) { current_file_observer = observer; }

absl::Status ErrnoError(int error, std::string_view action, std::string_view path);
// What such a failure was made from; 0 for a missing file, and for any other failure.
int ErrnoOf(const absl::Status& status);

// Runs a system call, unless the observer fails it, and again if a signal interrupts it.
template <class Call>
int64_t SystemCall(FileOperation operation, const std::string& path, Call call) {
  if (FileObserver* observer = current_file_observer.load()) {
    if (const int error = observer->Before(operation, path)) {
      errno = error;
      return -1;
    }
  }
  int64_t result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

template <class Call>
absl::Status CheckedCall(FileOperation operation, std::string_view action, const std::string& path,
                         Call call) {
  return SystemCall(operation, path, call) < 0 ? ErrnoError(errno, action, path) : absl::OkStatus();
}

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(other.Release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }
  bool valid() const { return fd_ >= 0; }
  int Release() { return std::exchange(fd_, -1); }

 private:
  int fd_;
};

// In these, `path` is for the observer and for messages.
absl::StatusOr<Descriptor> OpenAt(int folder, const std::string& name, const std::string& path,
                                  int flags);
// Shorter than `size` only at the end of the file.
absl::Status ReadRange(int fd, const std::string& path, uint64_t offset, uint64_t size,
                       std::string& bytes);
absl::Status WriteRange(int fd, const std::string& path, uint64_t offset, std::string_view bytes);
// `how` is as flock takes it. False when another holder is in the way.
absl::StatusOr<bool> TryFlock(int fd, const std::string& path, int how);

}  // namespace content

#endif  // CONTENT_BASE_POSIX_H_
