// All that the runtime asks of the operating system. system_posix.cc and system_windows.cc each
// define it, and a port to another system is one more such file.
//
// Paths are UTF-8, and otherwise as the system spells them. A missing file is NotFound. Everything
// here is called from several threads at once.

#ifndef CONTENT_BASE_SYSTEM_H_
#define CONTENT_BASE_SYSTEM_H_

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/bytes.h"

namespace content {

enum class FileKind : uint8_t { kAbsent, kRegular, kFolder, kOther };

// Of a link's target.
absl::StatusOr<FileKind> KindOfFile(const std::string& path);

// The same place, with `/` between its segments.
std::string WithSlashes(const std::string& path);

// Absolute, with `/` between its segments, and equal for all spellings of one file.
absl::StatusOr<std::string> RealPath(const std::string& path);

// The file must never shrink while the bytes are in use. They are aligned to 16 or more.
absl::StatusOr<Bytes> MapFile(const std::string& path);

// Takes whole pages of a mapped file out of this process's memory. They are read again if used. It
// may do nothing.
void ReleaseMappedPages(std::string_view pages);

// The folder that a path named when it was opened, even if that was a link which has moved on.
class HeldFolder {
 public:
  static absl::StatusOr<HeldFolder> Open(const std::string& path);

  const std::string& path() const { return path_; }
  // Whether the cooker leaves its files alone for as long as this lives.
  bool is_locked() const;

  // `relative` has `/` between its segments.
  absl::StatusOr<std::string> Read(const std::string& relative) const;
  absl::StatusOr<Bytes> Map(const std::string& relative) const;

 private:
  struct Handle;
  HeldFolder(std::string path, std::shared_ptr<const Handle> handle)
      : path_(std::move(path)), handle_(std::move(handle)) {}

  std::string path_;
  std::shared_ptr<const Handle> handle_;
};

// Whether the process is ending, and the system has stopped its other threads.
bool AreOtherThreadsGone();

// All zero means not recorded.
using Sha256Digest = std::array<uint8_t, 32>;
Sha256Digest Sha256(std::string_view bytes);

// The rest is for a daemon's client. A port that only reads paks and roots can leave it out.

// Empty if it is not set.
std::string EnvironmentVariable(const char* name);

// Our folder among the user's. Empty if the user has no home.
enum class UserFiles : uint8_t { kCache, kConfig, kState };
std::string UserFolder(UserFiles files);

absl::StatusOr<std::string> ReadFile(const std::string& path);

// Makes a file, and any folders that it lacks, from what `produce` gives to its sink.
absl::Status WriteFileFrom(const std::string& path,
                           const std::function<absl::Status(const ChunkSink&)>& produce);

absl::Status MoveOver(const std::string& from, const std::string& to);
absl::Status Touch(const std::string& path);
// It succeeds when nothing is there, and never follows a link.
absl::Status RemoveFile(const std::string& path);

struct ListedFile {
  std::string name;
  uint64_t size = 0;
  int64_t modified = 0;  // In any unit.
};

// As many as can be read.
std::vector<ListedFile> ListFiles(const std::string& folder);

}  // namespace content

#endif  // CONTENT_BASE_SYSTEM_H_
