// The file system as the cooker and the tools use it, on Linux. A missing file is NotFound. The
// runtime has only what is in system.h.

#ifndef CONTENT_BASE_FILE_SYSTEM_H_
#define CONTENT_BASE_FILE_SYSTEM_H_

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/bytes.h"
#include "base/hash.h"
#include "base/posix.h"
#include "base/system.h"

namespace content {

// Describes the target of a symbolic link. A link to nothing is kOther.
struct FileStat {
  FileKind kind = FileKind::kAbsent;
  bool is_symlink = false;
  uint32_t permissions = 0;
  uint64_t link_count = 0;
  uint64_t size = 0;
  uint64_t device = 0;
  uint64_t inode = 0;
  int64_t mtime_ns = 0;
  int64_t ctime_ns = 0;

  bool exists() const { return kind != FileKind::kAbsent; }
  bool IsSameFile(const FileStat& other) const {
    return exists() && device == other.device && inode == other.inode;
  }
};

// An open file or folder. Reads are safe from several threads.
class File {
 public:
  enum class Mode : uint8_t { kRead, kUpdate, kTruncate, kFolder };
  enum class Lock : uint8_t { kShared, kExclusive };

  static absl::StatusOr<File> Open(const std::string& path, Mode mode);

  absl::StatusOr<FileStat> StatBelow(const std::string& relative) const;

  const std::string& path() const { return path_; }
  int fd() const { return fd_.get(); }
  absl::StatusOr<FileStat> Stat() const;

  // Shorter than `size` only at the end of the file.
  absl::StatusOr<std::string> ReadAt(uint64_t offset, uint64_t size) const;
  // The same into a string whose memory is used again.
  absl::Status ReadInto(uint64_t offset, uint64_t size, std::string& bytes) const;
  absl::StatusOr<std::string> ReadAll() const;
  // In pieces of at most 1 MiB. It ends early only at the end of the file.
  absl::Status Stream(uint64_t offset, uint64_t size, const ChunkSink& sink) const;

  absl::Status WriteAt(uint64_t offset, std::string_view bytes) const;
  absl::Status Resize(uint64_t size) const;
  absl::Status Sync() const;
  // Sets the disk to work on a range, so that a later sync has less to wait for. Size 0 is to the
  // end.
  void StartSync(uint64_t offset, uint64_t size) const;

  // An advisory lock, held until the file is closed. False when another holder is in the way.
  absl::StatusOr<bool> TryLock(Lock lock) const;

 private:
  File(Descriptor fd, std::string path) : fd_(std::move(fd)), path_(std::move(path)) {}

  Descriptor fd_;
  std::string path_;
};

struct FolderEntry {
  std::string name;
  FileStat stat;
};

// A missing path is no error: its kind is kAbsent.
absl::StatusOr<FileStat> Stat(const std::string& path);

// False also when it cannot be told.
bool Exists(const std::string& path);

// Sorted by name.
absl::StatusOr<std::vector<FolderEntry>> ListFolder(const std::string& path);
absl::StatusOr<std::vector<FolderEntry>> ListFolderUnsorted(const std::string& path);

absl::StatusOr<Hash128> HashFile(const std::string& path);
absl::StatusOr<std::string> ReadSymlink(const std::string& path);

// Neither atomic nor synced.
absl::Status WriteFile(const std::string& path, std::string_view bytes);
// It makes nothing at or above `floor`: if that has gone, it fails with NotFound.
absl::Status MakeFolders(const std::string& path, std::string_view floor = "");
absl::Status MakeHardLink(const std::string& existing, const std::string& path);
absl::Status MakeSymlink(const std::string& target, const std::string& path);
absl::Status SetPermissions(const std::string& path, uint32_t permissions);

enum class RenameMode : uint8_t { kReplace, kNoReplace, kExchange };
absl::Status Rename(const std::string& from, const std::string& to, RenameMode mode);

// It succeeds when nothing is there, and never follows a symbolic link.
absl::Status RemoveTree(const std::string& path);

// Whether the folder is gone; one that holds anything stays.
bool RemoveEmptyFolder(const std::string& path);

absl::Status SyncPath(const std::string& path);

// Makes files and folders durable: one by one when few, else by syncing their file systems.
absl::Status SyncPaths(const std::set<std::string>& paths);

// The time on the clock that file timestamps come from.
int64_t FileClockNow();

}  // namespace content

#endif  // CONTENT_BASE_FILE_SYSTEM_H_
