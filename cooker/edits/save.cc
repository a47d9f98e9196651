#include "cooker/edits/save.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/system.h"
#include "base/text.h"
#include "format/virtual_path.h"

namespace content {

std::string HashOfSource(std::string_view bytes) { return ToHex(Sha256(bytes)); }

absl::StatusOr<std::string> ReadSource(const Project& project, const std::string& path) {
  RETURN_IF_ERROR(CheckConfined(project, path));
  // Such as .gitattributes, which decides what git runs.
  if (IsScratchName(BaseName(path)))
    return absl::PermissionDeniedError(
        Cat(path, " is named like a temporary, backup or hidden file"));
  return ReadDocumentFile(project.Absolute(path));
}

absl::StatusOr<FileChanges> PlanSave(const Project& project, const std::string& path,
                                     std::string bytes, const std::string& hash) {
  const absl::StatusOr<std::string> before = ReadSource(project, path);
  if (!absl::IsNotFound(before.status())) RETURN_IF_ERROR(before.status());
  const std::string relative =
      path.substr(project.config().sources[*project.FolderOf(path)].path.size() + 1);
  if (const absl::Status valid = CheckRelativePath(relative); !valid.ok() && !before.ok())
    return absl::InvalidArgumentError(ToDiagnostic(valid).message);
  if (AsciiLower(hash) != (before.ok() ? HashOfSource(*before) : ""))
    return absl::AbortedError(Cat(path,
                                  !before.ok()   ? " was removed since it was read"
                                  : hash.empty() ? " exists already"
                                                 : " has changed since it was read",
                                  ", so it was not saved"));
  FileChanges changes;
  changes.Write(path, before.ok() ? std::optional(*before) : std::nullopt, std::move(bytes));
  return changes;
}

}  // namespace content
