#include "base/file_system.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <ctime>
#include <memory>
#include <mutex>

#include "base/parallel.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

int64_t Nanoseconds(const timespec& time) {
  // Wraps, rather than overflows, for the absurd times that archives sometimes hold.
  return static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
}

FileStat Describe(const struct stat& info) {
  FileKind kind = FileKind::kOther;
  if (S_ISREG(info.st_mode)) kind = FileKind::kRegular;
  if (S_ISDIR(info.st_mode)) kind = FileKind::kFolder;
  return {.kind = kind,
          .permissions = info.st_mode & 07777,
          .link_count = info.st_nlink,
          .size = static_cast<uint64_t>(info.st_size),
          .device = info.st_dev,
          .inode = info.st_ino,
          .mtime_ns = Nanoseconds(info.st_mtim),
          .ctime_ns = Nanoseconds(info.st_ctim)};
}

absl::StatusOr<FileStat> StatAt(int folder, const char* name, const std::string& path) {
  struct stat info {};
  if (SystemCall(FileOperation::kRead, path,
                 [&] { return fstatat(folder, name, &info, AT_SYMLINK_NOFOLLOW); }) < 0) {
    if (errno == ENOENT || errno == ENOTDIR) return FileStat{};
    return ErrnoError(errno, "examine", path);
  }
  const bool is_symlink = S_ISLNK(info.st_mode);
  if (struct stat target{}; is_symlink && fstatat(folder, name, &target, 0) == 0) info = target;
  FileStat result = Describe(info);
  result.is_symlink = is_symlink;
  return result;
}

absl::Status SyncVolumes(const std::set<std::string>& paths) {
  std::set<std::string> folders;
  for (const std::string& path : paths) folders.insert(DirName(path));
  std::set<uint64_t> devices;
  for (const std::string& folder : folders) {
    ASSIGN_OR_RETURN(const FileStat stat, Stat(folder));
    if (!stat.exists() || !devices.insert(stat.device).second) continue;
    ASSIGN_OR_RETURN(const File file, File::Open(folder, File::Mode::kFolder));
    RETURN_IF_ERROR(
        CheckedCall(FileOperation::kSyncVolume, "sync", folder, [&] { return syncfs(file.fd()); }));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<File> File::Open(const std::string& path, Mode mode) {
  // O_NONBLOCK keeps a FIFO that poses as a source from blocking us.
  constexpr int kFlags[] = {O_RDONLY | O_NONBLOCK, O_RDWR, O_RDWR | O_CREAT | O_TRUNC,
                            O_RDONLY | O_DIRECTORY};
  ASSIGN_OR_RETURN(Descriptor fd, OpenAt(AT_FDCWD, path, path, kFlags[static_cast<int>(mode)]));
  return File(std::move(fd), path);
}

absl::StatusOr<FileStat> File::StatBelow(const std::string& relative) const {
  return StatAt(fd(), relative.c_str(), path_);
}

absl::StatusOr<FileStat> File::Stat() const {
  struct stat info {};
  RETURN_IF_ERROR(
      CheckedCall(FileOperation::kRead, "examine", path_, [&] { return fstat(fd(), &info); }));
  return Describe(info);
}

absl::StatusOr<std::string> File::ReadAt(uint64_t offset, uint64_t size) const {
  std::string bytes;
  RETURN_IF_ERROR(ReadInto(offset, size, bytes));
  return bytes;
}

absl::Status File::ReadInto(uint64_t offset, uint64_t size, std::string& bytes) const {
  return ReadRange(fd(), path_, offset, size, bytes);
}

absl::StatusOr<std::string> File::ReadAll() const {
  ASSIGN_OR_RETURN(const FileStat stat, Stat());
  if (stat.kind != FileKind::kRegular) return absl::NotFoundError(Cat(path_, " is not a file"));
  return ReadAt(0, stat.size);
}

absl::Status File::WriteAt(uint64_t offset, std::string_view bytes) const {
  return WriteRange(fd(), path_, offset, bytes);
}

absl::Status File::Resize(uint64_t size) const {
  return CheckedCall(FileOperation::kWrite, "resize", path_,
                     [&] { return ftruncate(fd(), static_cast<off_t>(size)); });
}

void File::StartSync(uint64_t offset, uint64_t size) const {
  sync_file_range(fd(), static_cast<off_t>(offset), static_cast<off_t>(size),
                  SYNC_FILE_RANGE_WRITE);
}

absl::Status File::Sync() const {
  return CheckedCall(FileOperation::kSync, "sync", path_, [&] { return fdatasync(fd()); });
}

absl::StatusOr<bool> File::TryLock(Lock lock) const {
  return TryFlock(fd(), path_, lock == Lock::kShared ? LOCK_SH : LOCK_EX);
}

absl::StatusOr<FileStat> Stat(const std::string& path) {
  return StatAt(AT_FDCWD, path.c_str(), path);
}

bool Exists(const std::string& path) { return Stat(path).value_or(FileStat{}).exists(); }

absl::StatusOr<std::vector<FolderEntry>> ListFolderUnsorted(const std::string& path) {
  std::unique_ptr<DIR, int (*)(DIR*)> folder(nullptr, closedir);
  RETURN_IF_ERROR(CheckedCall(FileOperation::kRead, "list", path, [&] {
    folder.reset(opendir(path.c_str()));
    return folder ? 0 : -1;
  }));
  std::vector<FolderEntry> entries;
  while (true) {
    errno = 0;
    const dirent* entry = readdir(folder.get());
    if (entry == nullptr) break;
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") entries.push_back({std::string(name)});
  }
  if (errno != 0) return ErrnoError(errno, "list", path);

  constexpr size_t kWorthAThread = 4096;
  std::mutex mutex;
  absl::Status status;
  InParallel(entries.size(), kWorthAThread, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const absl::StatusOr<FileStat> stat =
          StatAt(dirfd(folder.get()), entries[i].name.c_str(), path);
      entries[i].stat = stat.value_or(FileStat{});
      if (stat.ok()) continue;
      const std::lock_guard lock(mutex);
      status = stat.status();
    }
  });
  RETURN_IF_ERROR(status);
  std::erase_if(entries, [](const FolderEntry& entry) { return !entry.stat.exists(); });
  return entries;
}

absl::StatusOr<std::vector<FolderEntry>> ListFolder(const std::string& path) {
  ASSIGN_OR_RETURN(std::vector<FolderEntry> entries, ListFolderUnsorted(path));
  std::sort(entries.begin(), entries.end(),
            [](const FolderEntry& a, const FolderEntry& b) { return a.name < b.name; });
  return entries;
}

absl::Status File::Stream(uint64_t offset, uint64_t size, const ChunkSink& sink) const {
  constexpr uint64_t kChunk = 1 << 20;
  std::string chunk;
  for (uint64_t done = 0; done < size; done += kChunk) {
    RETURN_IF_ERROR(ReadInto(offset + done, std::min(kChunk, size - done), chunk));
    if (chunk.empty()) break;
    RETURN_IF_ERROR(sink(chunk));
  }
  return absl::OkStatus();
}

absl::StatusOr<Hash128> HashFile(const std::string& path) {
  ASSIGN_OR_RETURN(const File file, File::Open(path, File::Mode::kRead));
  ASSIGN_OR_RETURN(const FileStat stat, file.Stat());
  if (stat.kind != FileKind::kRegular) return absl::NotFoundError(Cat(path, " is not a file"));
  Hasher hasher;
  RETURN_IF_ERROR(file.Stream(0, stat.size, hasher.Sink()));
  return hasher.Finish();
}

absl::StatusOr<std::string> ReadSymlink(const std::string& path) {
  char target[PATH_MAX];
  const int64_t size = SystemCall(FileOperation::kRead, path,
                                  [&] { return readlink(path.c_str(), target, sizeof target); });
  if (size < 0) return ErrnoError(errno, "read the link", path);
  return std::string(target, size);
}

absl::Status WriteFile(const std::string& path, std::string_view bytes) {
  ASSIGN_OR_RETURN(const File file, File::Open(path, File::Mode::kTruncate));
  return file.WriteAt(0, bytes);
}

absl::Status MakeFolders(const std::string& path, std::string_view floor) {
  if (!floor.empty() && path == floor) return File::Open(path, File::Mode::kFolder).status();
  const auto make = [&] {
    return CheckedCall(FileOperation::kName, "create", path, [&] {
      if (mkdir(path.c_str(), 0777) == 0) return 0;
      struct stat info {};
      return errno == EEXIST && stat(path.c_str(), &info) == 0 && S_ISDIR(info.st_mode) ? 0 : -1;
    });
  };
  absl::Status status = make();
  if (!absl::IsNotFound(status) || DirName(path).empty()) return status;
  RETURN_IF_ERROR(MakeFolders(DirName(path), floor));
  return make();
}

absl::Status MakeHardLink(const std::string& existing, const std::string& path) {
  return CheckedCall(FileOperation::kName, "link", path,
                     [&] { return link(existing.c_str(), path.c_str()); });
}

absl::Status MakeSymlink(const std::string& target, const std::string& path) {
  return CheckedCall(FileOperation::kName, "link", path,
                     [&] { return symlink(target.c_str(), path.c_str()); });
}

absl::Status SetPermissions(const std::string& path, uint32_t permissions) {
  return CheckedCall(FileOperation::kWrite, "set the permissions of", path,
                     [&] { return chmod(path.c_str(), permissions); });
}

absl::Status Rename(const std::string& from, const std::string& to, RenameMode mode) {
  constexpr unsigned kFlags[] = {0, RENAME_NOREPLACE, RENAME_EXCHANGE};
  return CheckedCall(FileOperation::kName, Cat("rename ", from, " to"), to, [&] {
    const int result =
        renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), kFlags[static_cast<int>(mode)]);
    if (result == 0 || errno != EINVAL || mode != RenameMode::kNoReplace) return result;
    // Network file systems know no flags.
    if (struct stat info{}; lstat(to.c_str(), &info) != 0) return rename(from.c_str(), to.c_str());
    errno = EEXIST;
    return -1;
  });
}

absl::Status RemoveTree(const std::string& path) {
  ASSIGN_OR_RETURN(const FileStat stat, Stat(path));
  if (!stat.exists()) return absl::OkStatus();
  if (stat.kind != FileKind::kFolder || stat.is_symlink) return RemoveFile(path);
  ASSIGN_OR_RETURN(const std::vector<FolderEntry> entries, ListFolder(path));
  for (const FolderEntry& entry : entries) {
    const std::string child = JoinPath(path, entry.name);
    RETURN_IF_ERROR(entry.stat.kind == FileKind::kFolder ? RemoveTree(child) : RemoveFile(child));
  }
  return CheckedCall(FileOperation::kName, "remove", path, [&] { return rmdir(path.c_str()); });
}

bool RemoveEmptyFolder(const std::string& path) {
  return SystemCall(FileOperation::kName, path, [&] { return rmdir(path.c_str()); }) == 0 ||
         errno == ENOENT;
}

absl::Status SyncPath(const std::string& path) {
  ASSIGN_OR_RETURN(const File file, File::Open(path, File::Mode::kRead));
  return file.Sync();
}

absl::Status SyncPaths(const std::set<std::string>& paths) {
  constexpr size_t kFew = 48;
  if (paths.size() > kFew) return SyncVolumes(paths);
  std::vector<File> files;
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(File file, File::Open(path, File::Mode::kRead));
    // Starting every write first lets one journal commit serve them all.
    file.StartSync(0, 0);
    files.push_back(std::move(file));
  }
  for (const File& file : files) RETURN_IF_ERROR(file.Sync());
  return absl::OkStatus();
}

int64_t FileClockNow() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return Nanoseconds(now);
}

}  // namespace content
