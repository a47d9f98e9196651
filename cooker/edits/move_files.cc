#include "cooker/edits/move_files.h"

#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/identity/trash.h"
#include "format/virtual_path.h"

namespace content {

absl::StatusOr<std::string> MoveSource(const Project& project, const std::string& from,
                                       std::string to) {
  ASSIGN_OR_RETURN(const FileStat stat, Stat(project.Absolute(from)));
  if (!stat.exists()) return absl::NotFoundError(Cat(from, " does not exist"));
  ASSIGN_OR_RETURN(const FileStat destination, Stat(project.Absolute(to)));
  if (destination.kind == FileKind::kFolder || to.ends_with('/')) to = JoinPath(to, BaseName(from));

  for (const std::string& path : {from, to}) {
    const std::optional<size_t> folder = project.FolderOf(path);
    if (!folder || path == project.config().sources[*folder].path)
      return absl::InvalidArgumentError(Cat(path, " is not inside a source folder"));
    if (path.ends_with(kMetaExtension))
      return absl::InvalidArgumentError(
          Cat(path, " is a meta; move its source, and the meta goes along"));
  }
  const std::string relative =
      to.substr(project.config().sources[*project.FolderOf(to)].path.size() + 1);
  if (const absl::Status valid = CheckRelativePath(relative); !valid.ok())
    return absl::InvalidArgumentError(ToDiagnostic(valid).message);
  if (IsWithin(to, from))
    return absl::InvalidArgumentError(Cat("cannot move ", from, " onto or into itself"));
  const bool has_meta = Exists(project.Absolute(MetaPath(from)));
  if (Exists(project.Absolute(to))) return absl::AlreadyExistsError(Cat(to, " exists already"));
  if (Exists(project.Absolute(MetaPath(to))))
    return absl::AlreadyExistsError(Cat(
        MetaPath(to), " exists already; contentctl clean takes away a meta that has no source"));

  RETURN_IF_ERROR(MakeFolders(DirName(project.Absolute(to))));
  RETURN_IF_ERROR(MoveFile(project.Absolute(from), project.Absolute(to)));
  if (!has_meta) return to;
  // A crash here leaves a move without its meta, which the next cook completes.
  if (absl::Status status =
          MoveFile(project.Absolute(MetaPath(from)), project.Absolute(MetaPath(to)));
      !status.ok()) {
    MoveFile(project.Absolute(to), project.Absolute(from)).IgnoreError();
    return status;
  }
  return to;
}

}  // namespace content
