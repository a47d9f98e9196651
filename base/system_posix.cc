#include <fcntl.h>
#include <openssl/evp.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "absl/strings/cord.h"
#include "base/path.h"
#include "base/posix.h"
#include "base/status.h"
#include "base/system.h"
#include "base/text.h"

namespace content {
namespace {

constexpr char kErrnoPayload[] = "content/errno";

struct RegularFile {
  Descriptor fd;
  size_t size;
};

absl::StatusOr<RegularFile> OpenRegular(int folder, const std::string& name,
                                        const std::string& path) {
  // O_NONBLOCK keeps a FIFO that poses as a file from blocking us.
  ASSIGN_OR_RETURN(Descriptor fd, OpenAt(folder, name, path, O_RDONLY | O_NONBLOCK));
  struct stat info {};
  RETURN_IF_ERROR(
      CheckedCall(FileOperation::kRead, "examine", path, [&] { return fstat(fd.get(), &info); }));
  if (!S_ISREG(info.st_mode)) return absl::NotFoundError(Cat(path, " is not a file"));
  return RegularFile{std::move(fd), static_cast<size_t>(info.st_size)};
}

absl::StatusOr<std::string> ReadBelow(int folder, const std::string& name,
                                      const std::string& path) {
  ASSIGN_OR_RETURN(const RegularFile file, OpenRegular(folder, name, path));
  std::string bytes;
  RETURN_IF_ERROR(ReadRange(file.fd.get(), path, 0, file.size, bytes));
  return bytes;
}

absl::StatusOr<Bytes> MapBelow(int folder, const std::string& name, const std::string& path) {
  ASSIGN_OR_RETURN(const RegularFile file, OpenRegular(folder, name, path));
  const size_t size = file.size;
  if (size == 0) return Bytes();
  void* address = nullptr;
  RETURN_IF_ERROR(CheckedCall(FileOperation::kRead, "map", path, [&] {
    address = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.fd.get(), 0);
    return address == MAP_FAILED ? -1 : 0;
  }));
  return Bytes({static_cast<const char*>(address), size},
               std::shared_ptr<void>(address, [size](void* start) { munmap(start, size); }));
}

bool IsNamedBy(const Descriptor& fd, const std::string& path) {
  struct stat held {};
  struct stat named {};
  return fstat(fd.get(), &held) == 0 && stat(path.c_str(), &named) == 0 &&
         held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

}  // namespace

absl::Status ErrnoError(int error, std::string_view action, std::string_view path) {
  absl::Status status =
      absl::ErrnoToStatus(error == ENOTDIR ? ENOENT : error, Cat("cannot ", action, " ", path));
  if (!absl::IsNotFound(status)) status.SetPayload(kErrnoPayload, absl::Cord(Cat(error)));
  return status;
}

int ErrnoOf(const absl::Status& status) {
  return std::stoi(std::string(status.GetPayload(kErrnoPayload).value_or(absl::Cord("0"))));
}

Descriptor::~Descriptor() {
  if (valid()) close(fd_);
}

absl::StatusOr<Descriptor> OpenAt(int folder, const std::string& name, const std::string& path,
                                  int flags) {
  const int64_t fd =
      SystemCall((flags & O_CREAT) != 0 ? FileOperation::kName : FileOperation::kRead, path,
                 [&] { return openat(folder, name.c_str(), flags | O_CLOEXEC, 0666); });
  if (fd < 0) return ErrnoError(errno, "open", path);
  return Descriptor(static_cast<int>(fd));
}

absl::Status ReadRange(int fd, const std::string& path, uint64_t offset, uint64_t size,
                       std::string& bytes) {
  bytes.resize(size);
  size_t done = 0;
  while (done < size) {
    const int64_t count = SystemCall(FileOperation::kRead, path, [&] {
      return pread(fd, bytes.data() + done, size - done, static_cast<off_t>(offset + done));
    });
    if (count < 0) return ErrnoError(errno, "read", path);
    if (count == 0) break;
    done += count;
  }
  bytes.resize(done);
  return absl::OkStatus();
}

absl::Status WriteRange(int fd, const std::string& path, uint64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const int64_t count = SystemCall(FileOperation::kWrite, path, [&] {
      return pwrite(fd, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    });
    if (count < 0) return ErrnoError(errno, "write", path);
    bytes.remove_prefix(count);
    offset += count;
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> TryFlock(int fd, const std::string& path, int how) {
  if (SystemCall(FileOperation::kRead, path, [&] { return flock(fd, how | LOCK_NB); }) == 0)
    return true;
  if (errno == EWOULDBLOCK) return false;
  return ErrnoError(errno, "lock", path);
}

absl::StatusOr<FileKind> KindOfFile(const std::string& path) {
  struct stat info {};
  const absl::Status found =
      CheckedCall(FileOperation::kRead, "examine", path, [&] { return stat(path.c_str(), &info); });
  if (absl::IsNotFound(found)) return FileKind::kAbsent;
  RETURN_IF_ERROR(found);
  if (S_ISDIR(info.st_mode)) return FileKind::kFolder;
  return S_ISREG(info.st_mode) ? FileKind::kRegular : FileKind::kOther;
}

std::string WithSlashes(const std::string& path) { return path; }

absl::StatusOr<std::string> RealPath(const std::string& path) {
  char resolved[PATH_MAX];
  RETURN_IF_ERROR(CheckedCall(FileOperation::kRead, "find", path, [&] {
    return realpath(path.c_str(), resolved) == nullptr ? -1 : 0;
  }));
  return std::string(resolved);
}

absl::StatusOr<Bytes> MapFile(const std::string& path) { return MapBelow(AT_FDCWD, path, path); }

void ReleaseMappedPages(std::string_view pages) {
  madvise(const_cast<char*>(pages.data()), pages.size(), MADV_DONTNEED);
}

struct HeldFolder::Handle {
  Descriptor fd;
};

// A live root is a link that may move on between any two of these steps, and the folder that it
// left may be taken as the next stage. So lock first, and then see that the path still names it.
absl::StatusOr<HeldFolder> HeldFolder::Open(const std::string& path) {
  constexpr int kAttempts = 2000;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    absl::StatusOr<Descriptor> fd = OpenAt(AT_FDCWD, path, path, O_RDONLY | O_DIRECTORY);
    if (absl::IsNotFound(fd.status()) &&
        KindOfFile(path).value_or(FileKind::kAbsent) == FileKind::kFolder)
      continue;
    RETURN_IF_ERROR(fd.status());
    ASSIGN_OR_RETURN(const bool locked, TryFlock(fd->get(), path, LOCK_SH));
    if (locked && IsNamedBy(*fd, path))
      return HeldFolder(path, std::make_shared<Handle>(Handle{*std::move(fd)}));
    if (!locked) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return absl::UnavailableError(Cat(path, " is locked by a program that is writing it"));
}

bool HeldFolder::is_locked() const { return true; }

absl::StatusOr<std::string> HeldFolder::Read(const std::string& relative) const {
  return ReadBelow(handle_->fd.get(), relative, JoinPath(path_, relative));
}

absl::StatusOr<Bytes> HeldFolder::Map(const std::string& relative) const {
  return MapBelow(handle_->fd.get(), relative, JoinPath(path_, relative));
}

bool AreOtherThreadsGone() { return false; }

Sha256Digest Sha256(std::string_view bytes) {
  Sha256Digest digest;
  // Looking the algorithm up costs more than hashing a small descriptor does.
  static const EVP_MD* const algorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  CHECK(EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, algorithm, nullptr) == 1);
  return digest;
}

std::string EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string UserFolder(UserFiles files) {
  constexpr const char* kVariables[] = {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"};
  constexpr const char* kBelowHome[] = {".cache", ".config", ".local/state"};
  std::string folder = EnvironmentVariable(kVariables[static_cast<int>(files)]);
  if (!folder.starts_with('/')) {
    std::string home = EnvironmentVariable("HOME");
    if (const passwd* user = home.starts_with('/') ? nullptr : getpwuid(getuid()))
      home = user->pw_dir;
    if (!home.starts_with('/')) return "";
    folder = JoinPath(home, kBelowHome[static_cast<int>(files)]);
  }
  return JoinPath(folder, "contentd");
}

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  return ReadBelow(AT_FDCWD, path, path);
}

absl::Status WriteFileFrom(const std::string& path,
                           const std::function<absl::Status(const ChunkSink&)>& produce) {
  std::error_code told_by_open;
  std::filesystem::create_directories(DirName(path), told_by_open);
  ASSIGN_OR_RETURN(const Descriptor fd, OpenAt(AT_FDCWD, path, path, O_WRONLY | O_CREAT | O_TRUNC));
  uint64_t size = 0;
  return produce([&](std::string_view chunk) {
    return WriteRange(fd.get(), path, std::exchange(size, size + chunk.size()), chunk);
  });
}

absl::Status MoveOver(const std::string& from, const std::string& to) {
  return CheckedCall(FileOperation::kName, "replace", to,
                     [&] { return rename(from.c_str(), to.c_str()); });
}

absl::Status Touch(const std::string& path) {
  return CheckedCall(FileOperation::kWrite, "touch", path,
                     [&] { return utimensat(AT_FDCWD, path.c_str(), nullptr, 0); });
}

absl::Status RemoveFile(const std::string& path) {
  const absl::Status status =
      CheckedCall(FileOperation::kName, "remove", path, [&] { return unlink(path.c_str()); });
  return absl::IsNotFound(status) ? absl::OkStatus() : status;
}

std::vector<ListedFile> ListFiles(const std::string& folder) {
  std::vector<ListedFile> files;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    const uint64_t size = entry->file_size(error);
    if (!error)
      files.push_back(
          {entry->path().filename(), size,
           static_cast<int64_t>(entry->last_write_time(error).time_since_epoch().count())});
  }
  return files;
}

}  // namespace content
