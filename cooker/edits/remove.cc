#include "cooker/edits/remove.h"

#include <algorithm>
#include <map>

#include "base/file_system.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/edits/model_files.h"
#include "cooker/edits/references.h"
#include "cooker/publish/find_by_name.h"
#include "cooker/queries/users.h"
#include "index/file_table.h"

namespace content {
namespace {

absl::StatusOr<std::set<std::string>> PathsOf(const EditContext& context,
                                              const std::vector<std::string>& names) {
  std::set<std::string> paths;
  for (const std::string& name : names) {
    const std::optional<AssetRecord> asset =
        FindAsset({context.catalog.database(), context.profile, kNewest}, name);
    if (asset && !asset->is_main)
      return absl::InvalidArgumentError(
          Cat(name, " is only a part of ", asset->source, "; name that to remove all of it"));
    const std::string path = asset ? asset->source : NormalizePath(name);
    RETURN_IF_ERROR(CheckConfined(context.project(), path));
    if (!Exists(context.project().Absolute(path)))
      return absl::NotFoundError(Cat(name, " does not exist"));
    paths.insert(path);
  }
  for (const std::string& path : std::set(paths)) {
    const bool is_meta = path.ends_with(kMetaExtension);
    if (is_meta && !paths.contains(WithoutExtension(path)))
      return absl::InvalidArgumentError(
          Cat(path, " is a meta; remove its source, and the meta goes along"));
    bool goes_along = is_meta;
    for (std::string folder = DirName(path); folder.size() > 1; folder = DirName(folder))
      goes_along |= paths.contains(folder);
    if (goes_along) paths.erase(path);
  }
  return paths;
}

}  // namespace

absl::StatusOr<FileChanges> PlanRemove(const EditContext& context,
                                       const std::vector<std::string>& names, bool force) {
  Database& database = context.catalog.database();
  ASSIGN_OR_RETURN(const std::set<std::string> paths, PathsOf(context, names));
  const auto goes = [&](const std::string& file) {
    return std::any_of(paths.begin(), paths.end(), [&](const std::string& path) {
      return IsWithin(file, path) || file == MetaPath(path);
    });
  };
  std::set<std::string> users;
  std::set<std::string> signs;
  for (const std::string& file : FileTable(database).RegularFiles()) {
    if (!goes(file)) continue;
    users.merge(UsersOfSource(database, context.profile, file));
    users.merge(ModelsOfFile(context, file));
    signs.merge(SignsOf(SourceTable(database).Find(file).value_or(SourceRecord{}), true));
  }
  // The root does not know of one that fails, nor of content.toml.
  for (const std::string& file : FilesWithReferences(context)) {
    const auto note = [&](const std::string& reference) {
      if (goes(FindSource(context.project().kinds(), database, context.profile, reference)
                   .value_or("")))
        users.insert(file);
      return std::optional<std::string>();
    };
    FileChanges none;
    const absl::Status status = RenameReferences(context, file, note, signs, none);
    if (!IsContentError(status)) RETURN_IF_ERROR(status);
    if (!status.ok()) users.insert(file);
  }
  std::erase_if(users, goes);
  constexpr size_t kMostNamed = 50;
  std::vector<std::string> named(users.begin(), users.end());
  named.resize(std::min(named.size(), kMostNamed));
  if (!users.empty() && !force)
    return absl::FailedPreconditionError(
        Cat(SomeOf({paths.begin(), paths.end()}), paths.size() == 1 ? " is" : " are", " used by ",
            Join(named, ", "),
            users.size() > kMostNamed ? Cat(" and ", users.size() - kMostNamed, " more") : "",
            ", so nothing was removed; contentctl replace points them elsewhere, and --force "
            "removes it anyway"));
  FileChanges changes;
  for (const std::string& path : paths) changes.Trash(path);
  for (const std::string& user : users)
    changes.Say({Severity::kWarning, "still-used", user, "it uses something that was removed"});
  return changes;
}

}  // namespace content
