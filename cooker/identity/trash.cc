#include "cooker/identity/trash.h"

#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"

namespace content {

std::string TrashPath(std::string_view path) {
  std::string kept = ".trash";
  for (const std::string_view segment : Split(path, '/'))
    kept = JoinPath(kept, segment == ".." || segment.empty() ? "_" : segment);
  return kept;
}

absl::Status MoveToTrash(const Project& project, const std::string& path) {
  const std::string target = project.Absolute(TrashPath(path));
  RETURN_IF_ERROR(MakeIgnoredFolder(project.Absolute(".trash")));
  RETURN_IF_ERROR(MakeFolders(DirName(target)));
  if (Exists(target)) {
    int number = 1;
    while (Exists(Cat(target, ".", number))) ++number;
    RETURN_IF_ERROR(MoveFile(target, Cat(target, ".", number)));
  }
  return MoveFile(project.Absolute(path), target);
}

absl::Status MoveFile(const std::string& from, const std::string& to) {
  absl::Status status = Rename(from, to, RenameMode::kNoReplace);
  if (status.ok()) return status;
  ASSIGN_OR_RETURN(const FileStat source, Stat(from));
  ASSIGN_OR_RETURN(const FileStat folder, Stat(DirName(to)));
  if (source.kind != FileKind::kRegular || !folder.exists() || source.device == folder.device)
    return status;
  const std::string temporary = JoinPath(DirName(to), Cat(".moving", kTemporarySuffix));
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(from));
  RETURN_IF_ERROR(WriteFile(temporary, bytes));
  RETURN_IF_ERROR(SyncPath(temporary));
  RETURN_IF_ERROR(Rename(temporary, to, RenameMode::kNoReplace));
  RETURN_IF_ERROR(SyncPath(DirName(to)));
  return RemoveFile(from);
}

}  // namespace content
