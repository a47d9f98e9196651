#include "cooker/identity/trash.h"

#include <cerrno>

#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

absl::Status Copy(const std::string& from, const std::string& to, const FileStat& stat) {
  if (stat.is_symlink) {
    ASSIGN_OR_RETURN(const std::string target, ReadSymlink(from));
    return MakeSymlink(target, to);
  }
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(from));
  RETURN_IF_ERROR(WriteFile(to, bytes));
  RETURN_IF_ERROR(SetPermissions(to, stat.permissions));
  return SyncPath(to);
}

// An overlay file system does not rename a folder of its lower layer either.
absl::Status MoveEntries(const std::string& from, const std::string& to, const FileStat& stat) {
  if (Exists(to)) return ErrnoError(EEXIST, "create", to);
  ASSIGN_OR_RETURN(const std::vector<FolderEntry> entries, ListFolder(from));
  RETURN_IF_ERROR(MakeFolders(to));
  absl::Status status;
  auto next = entries.begin();
  for (; next != entries.end(); ++next) {
    status = MoveFile(JoinPath(from, next->name), JoinPath(to, next->name));
    if (!status.ok()) break;
  }
  if (status.ok() && RemoveEmptyFolder(from)) {
    SetPermissions(to, stat.permissions).IgnoreError();
    return status;
  }
  if (status.ok()) status = ErrnoError(errno, "remove", from);
  for (auto moved = entries.begin(); moved != next; ++moved)
    MoveFile(JoinPath(to, moved->name), JoinPath(from, moved->name)).IgnoreError();
  RemoveEmptyFolder(to);
  return status;
}

}  // namespace

std::string TrashPath(std::string_view path) {
  std::string kept = ".trash";
  for (const std::string_view segment : Split(path, '/'))
    kept = JoinPath(kept, segment == ".." || segment.empty() ? "_" : segment);
  return kept;
}

std::string FreeNumberedPath(const std::string& path) {
  int number = 1;
  while (Exists(Cat(path, ".", number))) ++number;
  return Cat(path, ".", number);
}

absl::Status MoveToTrash(const Project& project, const std::string& path) {
  const std::string target = project.Absolute(TrashPath(path));
  RETURN_IF_ERROR(MakeIgnoredFolder(project.Absolute(".trash"), project.root()));
  RETURN_IF_ERROR(MakeFolders(DirName(target)));
  if (Exists(target)) RETURN_IF_ERROR(MoveFile(target, FreeNumberedPath(target)));
  return MoveFile(project.Absolute(path), target);
}

absl::Status MoveFile(const std::string& from, const std::string& to) {
  absl::Status status = Rename(from, to, RenameMode::kNoReplace);
  if (ErrnoOf(status) != EXDEV) return status;
  ASSIGN_OR_RETURN(const FileStat source, Stat(from));
  if (source.kind == FileKind::kFolder && !source.is_symlink) return MoveEntries(from, to, source);
  if (source.kind != FileKind::kRegular && !source.is_symlink) return status;
  const std::string temporary = JoinPath(DirName(to), Cat(".moving", kTemporarySuffix));
  status = Copy(from, temporary, source);
  if (status.ok()) status = Rename(temporary, to, RenameMode::kNoReplace);
  if (!status.ok()) {
    RemoveFile(temporary).IgnoreError();
    return status;
  }
  status = SyncPath(DirName(to));
  if (status.ok()) status = RemoveFile(from);
  if (!status.ok()) RemoveFile(to).IgnoreError();
  return status;
}

}  // namespace content
