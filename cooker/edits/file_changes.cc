#include "cooker/edits/file_changes.h"

#include <algorithm>

#include "base/file_system.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/edits/renames.h"
#include "cooker/identity/meta_writer.h"
#include "cooker/identity/trash.h"

namespace content {
namespace {

// Empty if a link on the way leads nowhere.
std::string RealPlace(const std::string& path) {
  const FileStat stat = Stat(path).value_or(FileStat{.kind = FileKind::kOther});
  if (stat.exists() || stat.is_symlink) return RealPath(path).value_or("");
  const std::string folder = RealPlace(DirName(path));
  return folder.empty() ? "" : JoinPath(folder, BaseName(path));
}

// An earlier file of that path stays in the trash, with a number.
absl::Status PlanTrashing(const Project& project, const std::string& path, Renames& renames) {
  const std::string target = project.Absolute(TrashPath(path));
  RETURN_IF_ERROR(MakeIgnoredFolder(project.Absolute(".trash"), project.root()));
  if (Exists(target)) renames.Move(target, FreeNumberedPath(target));
  renames.Move(project.Absolute(path), target);
  return absl::OkStatus();
}

}  // namespace

void FileChanges::Write(const std::string& path, std::optional<std::string> before,
                        std::string after) {
  if (before != after)
    texts_.try_emplace(path, Text{std::move(before)}).first->second.after = std::move(after);
}

std::string FileChanges::PlaceOf(const std::string& path) const {
  for (const auto& [from, to] : moves_) {
    if (IsWithin(path, from) || (path.starts_with(from) && path == MetaPath(from)))
      return to + path.substr(from.size());
  }
  return path;
}

const std::string* FileChanges::TextOf(const std::string& path) const {
  const auto found = texts_.find(path);
  return found == texts_.end() ? nullptr : &found->second.after;
}

absl::Status FileChanges::Check(const Project& project, bool confined) const {
  for (const std::string& path : confined ? TouchedPaths() : std::set<std::string>()) {
    if (path != kConfigFileName) RETURN_IF_ERROR(CheckConfined(project, path));
  }
  for (const auto& [path, text] : texts_) {
    if (text.before && IsReadOnly(Stat(project.Absolute(path)).value_or(FileStat{})))
      return absl::FailedPreconditionError(Cat(path,
                                               " must be rewritten and is read-only, so nothing "
                                               "was changed; check it out or make it writable"));
  }
  return absl::OkStatus();
}

absl::Status FileChanges::Apply(const Project& project) const {
  Renames renames(project.root());
  // These come first, while links and folders are still where they were.
  for (const auto& [path, text] : texts_) {
    const std::string target = RealPlace(project.Absolute(path));
    if (target.empty()) return absl::FailedPreconditionError(Cat(path, " is a link to nothing"));
    // In a folder that moves, the spare files would move too.
    std::string spare_folder = DirName(target);
    for (const auto& [from, to] : moves_) {
      const std::string real = RealPlace(project.Absolute(from));
      if (!real.empty() && IsWithin(spare_folder, real)) spare_folder = DirName(real);
    }
    if (const absl::Status spared = renames.Write(target, text.before, text.after, spare_folder);
        !spared.ok())
      return absl::UnavailableError(Cat(std::string(spared.message()), "; nothing was changed"));
  }
  for (const auto& [from, to] : moves_) {
    renames.Move(project.Absolute(from), project.Absolute(to));
    ASSIGN_OR_RETURN(const FileStat meta, Stat(project.Absolute(MetaPath(from))));
    if (meta.exists() || texts_.contains(MetaPath(from)))
      renames.Move(project.Absolute(MetaPath(from)), project.Absolute(MetaPath(to)));
  }
  for (const std::string& path : trashed_) {
    RETURN_IF_ERROR(PlanTrashing(project, path, renames));
    ASSIGN_OR_RETURN(const FileStat meta, Stat(project.Absolute(MetaPath(path))));
    if (meta.exists()) RETURN_IF_ERROR(PlanTrashing(project, MetaPath(path), renames));
  }
  return renames.Run();
}

EditReport FileChanges::Report() const {
  EditReport report{moves_, {}, trashed_, diagnostics_};
  for (const auto& [path, text] : texts_) report.rewritten.push_back(PlaceOf(path));
  return report;
}

std::set<std::string> FileChanges::TouchedPaths() const {
  std::set<std::string> paths;
  for (const auto& [from, to] : moves_) paths.insert({from, MetaPath(from), to, MetaPath(to)});
  for (const std::string& path : trashed_) paths.insert({path, MetaPath(path)});
  for (const auto& [path, text] : texts_) paths.insert({path, PlaceOf(path)});
  return paths;
}

absl::Status CheckConfined(const Project& project, const std::string& path) {
  const std::optional<size_t> own = project.FolderOf(path);
  if (!own || path != NormalizePath(path) || path == project.config().sources[*own].path ||
      path.find('\0') != std::string::npos)
    return absl::PermissionDeniedError(Cat(path, " is not inside a source folder"));
  const std::string real = RealPlace(project.Absolute(path));
  for (const SourceFolder& folder : project.config().sources) {
    const std::string inside = RealPlace(project.Absolute(folder.path));
    if (!inside.empty() && IsWithin(real, inside)) return absl::OkStatus();
  }
  return absl::PermissionDeniedError(
      Cat(path, " is, or lies behind, a link that leads out of the source folders"));
}

}  // namespace content
