#include "cooker/project/content_folder.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "base/volume.h"

namespace content {
namespace {

constexpr uint64_t kReserveSize = 256 << 10;
constexpr char kMarkName[] = ".contentd-folder";

std::string ReservePath(const Project& project) { return project.content_folder() + "/reserve"; }

bool IsUnsupported(const absl::Status& status) {
  const int error = ErrnoOf(status);
  return error == EPERM || error == EOPNOTSUPP || error == ENOSYS || error == ENOLCK;
}

std::vector<std::string> WhatItLacks(const std::string& folder) {
  const std::string file = folder + "/.probe";
  const std::string link = folder + "/.probe-link";
  std::vector<std::string> lacking;
  const auto check = [&](const absl::Status& status, const char* what) {
    if (IsUnsupported(status)) lacking.emplace_back(what);
    RemoveFile(link).IgnoreError();
  };
  if (const auto probe = File::Open(file, File::Mode::kTruncate); probe.ok()) {
    check(MakeHardLink(file, link), "hard links");
    check(MakeSymlink(file, link), "symbolic links");
    check(probe->TryLock(File::Lock::kExclusive).status(), "locks");
    RemoveFile(file).IgnoreError();
  }
  return lacking;
}

absl::Status CheckPlace(const Project& project) {
  const auto real = [](const std::string& path) {
    return RealPath(path).value_or(NormalizePath(path));
  };
  const std::string folder = real(project.content_folder());
  bool overlaps = IsWithin(project.root(), folder) || folder == "/";
  for (const SourceFolder& source : project.config().sources) {
    const std::string path = real(project.Absolute(source.path));
    overlaps |= IsWithin(path, folder) || IsWithin(folder, path);
  }
  const std::vector<FolderEntry> entries = ListFolder(folder).value_or(std::vector<FolderEntry>());
  const bool is_someone_elses =
      std::any_of(entries.begin(), entries.end(),
                  [](const FolderEntry& entry) {
                    return entry.name != "lost+found" && entry.name != ".gitignore";
                  }) &&
      !Exists(JoinPath(folder, kMarkName)) && !Exists(project.catalog_path());
  if (!overlaps && !is_someone_elses) return absl::OkStatus();
  return absl::InvalidArgumentError(Cat(
      "content_folder in content.toml is ", folder, ", which ",
      overlaps ? "overlaps the project's own files" : "holds other files", "; name a new folder"));
}

}  // namespace

std::string ConfiguredContentFolder(const std::string& root, const Config& config) {
  return NormalizePath(JoinPath(root, config.content_folder));
}

absl::Status MakeContentFolder(const Project& project) {
  const std::string& folder = project.content_folder();
  return MakeIgnoredFolder(folder, IsWithin(folder, project.root()) ? project.root() : "");
}

absl::StatusOr<std::optional<File>> ClaimContentFolder(const Project& project) {
  const std::string& folder = project.content_folder();
  if (folder == ConfiguredContentFolder(project.root(), Config{}) ||
      folder != ConfiguredContentFolder(project.root(), project.config())) {
    RETURN_IF_ERROR(MakeContentFolder(project));
    return std::nullopt;
  }
  RETURN_IF_ERROR(CheckPlace(project));
  RETURN_IF_ERROR(MakeContentFolder(project));
  if (const std::string mark = JoinPath(folder, kMarkName); !Exists(mark))
    RETURN_IF_ERROR(WriteFile(mark, ""));
  ASSIGN_OR_RETURN(File lock, File::Open(folder, File::Mode::kFolder));
  ASSIGN_OR_RETURN(const bool is_ours, lock.TryLock(File::Lock::kExclusive));
  if (!is_ours)
    return absl::FailedPreconditionError(
        Cat("another project is using ", folder, "; give each its own content_folder"));
  return lock;
}

absl::Status WithFileSystemCause(const Project& project, const absl::Status& failure) {
  const std::string& folder = project.content_folder();
  std::string cause;
  if (FreeBytes(folder) < kReserveSize) {
    cause = "the disk is full, and contentctl clean frees cached results";
  } else if (const std::vector<std::string> lacking = WhatItLacks(folder); !lacking.empty()) {
    cause = Cat("the file system of ", folder, " has no ", Join(lacking, " or "),
                ", so set content_folder in content.toml to a folder on a local disk");
  } else if (IsOnNetwork(folder)) {
    cause = Cat(folder,
                " is on a network or FUSE file system, so set content_folder in "
                "content.toml to a folder on a local disk");
  }
  return cause.empty()
             ? failure
             : absl::Status(failure.code(), Cat(std::string(failure.message()), "; ", cause));
}

void KeepReserve(const Project& project) {
  const std::string path = ReservePath(project);
  if (Stat(path).value_or(FileStat{}).size < kReserveSize)
    WriteFile(path, std::string(kReserveSize, 'x')).IgnoreError();
}

bool ReleaseReserveIfFull(const Project& project) {
  return FreeBytes(project.content_folder()) < kReserveSize && Exists(ReservePath(project)) &&
         RemoveFile(ReservePath(project)).ok();
}

bool DeletionWatch::IsOver(const std::string& folder) {
  const auto now = std::chrono::steady_clock::now();
  if (count_ != SIZE_MAX && now < counted_at_ + std::chrono::milliseconds(900) && Exists(folder))
    return false;
  size_t count = 0;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error))
    ++count;
  counted_at_ = now;
  const bool is_over = !Exists(folder) || count == count_;
  count_ = is_over ? SIZE_MAX : count;
  return is_over;
}

}  // namespace content
