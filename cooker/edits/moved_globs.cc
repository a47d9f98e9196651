#include "cooker/edits/moved_globs.h"

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/edits/references.h"
#include "cooker/project/config_rewrite.h"
#include "cooker/project/glob.h"
#include "index/file_table.h"

namespace content {
namespace {

std::string InSourceFolder(const Project& project, const std::string& path) {
  const std::optional<size_t> folder = project.FolderOf(path);
  return folder ? ToNfc(path.substr(
                      std::min(path.size(), project.config().sources[*folder].path.size() + 1)))
                : "";
}

std::string Escaped(const std::string& path) {
  return absl::StrReplaceAll(path, {{"*", "\\*"}, {"?", "\\?"}, {"[", "\\["}});
}

// Nothing unless the glob starts with the whole of `from`.
std::optional<std::string> WithStart(const std::string& glob, const std::string& from,
                                     const std::string& to) {
  for (const std::string& start : {from, Escaped(from)}) {
    if (!start.empty() && IsWithin(glob, start)) return to + glob.substr(start.size());
  }
  return std::nullopt;
}

// One with no slash before its end matches in any folder.
bool IsAnchored(const std::string& glob) { return glob.find('/') < glob.size() - 1; }

std::optional<std::string> MovedGlob(const std::string& glob, const std::string& from,
                                     const std::string& to) {
  if (!IsAnchored(glob) && BaseName(from) == BaseName(to)) return std::nullopt;
  const bool is_rooted = glob.starts_with('/');
  const std::optional<std::string> moved = WithStart(
      glob.substr(is_rooted ? 1 : 0), IsAnchored(glob) ? from : BaseName(from), Escaped(to));
  if (!moved) return std::nullopt;
  return is_rooted || !IsAnchored(*moved) || moved->starts_with('!') ? "/" + *moved : *moved;
}

std::vector<std::string> FollowGlob(const EditContext& context, const FileChanges& changes,
                                    const std::string& written) {
  const Project& project = context.project();
  const std::string sign = written.starts_with('!') ? "!" : "";
  const std::string glob = written.substr(sign.size());
  std::vector<std::string> globs;
  for (const auto& [from, to] : changes.moves()) {
    if (const auto moved =
            MovedGlob(glob, InSourceFolder(project, from), InSourceFolder(project, to)))
      globs.push_back(sign + *moved);
  }
  if (globs.empty()) return globs;
  const std::vector<std::string> files = FileTable(context.catalog.database()).RegularFiles();
  if (std::any_of(files.begin(), files.end(), [&](const std::string& file) {
        return MatchesGlobs({glob}, InSourceFolder(project, file)) && changes.PlaceOf(file) == file;
      }))
    globs.insert(globs.begin(), written);
  return globs;
}

std::optional<std::string> FollowPakName(const Project& project, const FileChanges& changes,
                                         const std::string& name) {
  for (const auto& [from, to] : changes.moves()) {
    if (auto moved = WithStart(name, ToNfc(from), ToNfc(to))) return moved;
    if (auto moved = WithStart(name, NormalizePath(VirtualFolder(project, from)),
                               NormalizePath(VirtualFolder(project, to))))
      return moved;
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<Project> FollowGlobs(const EditContext& context, const Renaming& renaming,
                                    FileChanges& changes) {
  const Project& project = context.project();
  ASSIGN_OR_RETURN(const std::string bytes, TextOf(context, changes, kConfigFileName));
  const auto follow = [&](ConfigName kind, const std::string& written) {
    if (kind == ConfigName::kGlob) return FollowGlob(context, changes, written);
    std::optional<std::string> now;
    if (kind != ConfigName::kReference) now = FollowPakName(project, changes, written);
    if (!now && kind == ConfigName::kPakExcept) now = renaming(written);
    return now ? std::vector{*now} : std::vector<std::string>();
  };
  const std::optional<std::string> rewritten =
      RewriteConfig(bytes, project.kinds().settings(), follow);
  if (!rewritten)
    changes.Say({Severity::kError, "not-rewritten", kConfigFileName,
                 "it is not valid TOML, so its globs still have the old paths"});
  const std::string text = rewritten.value_or(bytes);
  changes.Write(kConfigFileName, bytes, text);
  Diagnostics reported_by_cook;
  return Project(project.root(),
                 ParseConfig(text, project.kinds(), reported_by_cook).value_or(project.config()),
                 project.kinds(), project.content_folder());
}

std::string VirtualFolder(const Project& project, const std::string& path) {
  const std::optional<size_t> position = project.FolderOf(path);
  if (!position) return "";
  const SourceFolder& folder = project.config().sources[*position];
  return ToNfc(Cat(folder.mount, path.substr(folder.path.size()), "/"));
}

}  // namespace content
