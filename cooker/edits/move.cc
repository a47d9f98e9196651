#include "cooker/edits/move.h"

#include <algorithm>
#include <map>

#include "base/file_system.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/edits/model_files.h"
#include "cooker/edits/moved_globs.h"
#include "cooker/edits/references.h"
#include "cooker/identity/assign_names.h"
#include "cooker/identity/meta.h"
#include "cooker/queries/users.h"
#include "format/virtual_path.h"
#include "index/file_table.h"

namespace content {
namespace {

// By the paths of main assets, and of folders, which end in a slash.
using NewNames = std::map<std::string, std::string>;

absl::Status CheckMove(const Project& project, const FileChanges& earlier, const std::string& from,
                       const std::string& to) {
  ASSIGN_OR_RETURN(const FileStat stat, Stat(project.Absolute(from)));
  if (!stat.exists()) return absl::NotFoundError(Cat(from, " does not exist"));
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
  if (Exists(project.Absolute(to))) return absl::AlreadyExistsError(Cat(to, " exists already"));
  if (Exists(project.Absolute(MetaPath(to))))
    return absl::AlreadyExistsError(Cat(
        MetaPath(to), " exists already; contentctl clean takes away a meta that has no source"));
  for (const auto& [other, place] : earlier.moves()) {
    if (place == to)
      return absl::AlreadyExistsError(Cat(other, " and ", from, " would both be ", to));
    if (IsWithin(from, other) || IsWithin(other, from))
      return absl::InvalidArgumentError(
          Cat("of ", other, " and ", from, ", one holds the other; name only that"));
  }
  return absl::OkStatus();
}

absl::Status PlanNamedMoves(const Project& project, const MoveRequest& request,
                            FileChanges& changes) {
  ASSIGN_OR_RETURN(const FileStat destination, Stat(project.Absolute(request.to)));
  const bool is_into = destination.kind == FileKind::kFolder || request.to.ends_with('/');
  std::vector<std::string> paths;
  for (const std::string& path : request.from) paths.push_back(NormalizePath(path));
  // A shell's * also gives the metas.
  const std::set<std::string> named(paths.begin(), paths.end());
  std::erase_if(paths, [&](const std::string& path) {
    return path.ends_with(kMetaExtension) && named.contains(WithoutExtension(path));
  });
  if (paths.empty() || (paths.size() > 1 && !is_into))
    return absl::InvalidArgumentError(
        paths.empty() ? "name something to move"
                      : Cat(request.to, " is not a folder; end it with / to have one made"));
  for (const std::string& from : paths) {
    const std::string to =
        NormalizePath(is_into ? JoinPath(request.to, BaseName(from)) : request.to);
    RETURN_IF_ERROR(CheckMove(project, changes, from, to));
    changes.Move(from, to);
  }
  return absl::OkStatus();
}

// A file that only moving models use keeps its place relative to the first of them.
void TakeFilesAlong(const EditContext& context, FileChanges& changes) {
  const Project& project = context.project();
  for (const auto& [model, place] : std::vector(changes.moves())) {
    for (const std::string& file : FilesOfModel(context, model)) {
      const std::string to =
          NormalizePath(JoinPath(DirName(place), RelativePath("/" + file, "/" + DirName(model))));
      std::set<std::string> users =
          UsersOfSource(context.catalog.database(), context.profile, file);
      users.merge(ModelsOfFile(context, file));
      const bool is_shared = std::any_of(users.begin(), users.end(), [&](const std::string& user) {
        return changes.PlaceOf(user) == user;
      });
      if (!is_shared && CheckMove(project, changes, file, to).ok()) changes.Move(file, to);
    }
  }
}

absl::Status MindModels(const EditContext& context, const MoveRequest& request,
                        const std::vector<std::string>& moved, FileChanges& changes) {
  const bool keeps_models = request.KeepsModels(context.project().config());
  std::set<std::string> models(moved.begin(), moved.end());
  for (const std::string& file : moved) models.merge(ModelsOfFile(context, file));
  const auto place = [&](const std::string& path) { return changes.PlaceOf(path); };
  std::map<std::string, std::string> harms;
  for (const std::string& model : models) {
    ASSIGN_OR_RETURN(const std::vector<std::string> lost,
                     FollowFiles(context, model, place, keeps_models ? &changes : nullptr));
    if (!lost.empty()) harms[model] = "no longer find " + SomeOf(lost);
  }
  for (const std::string& file : moved) {
    for (const auto& [model, image] : ModelsMisledBy(context, file, place(file))) {
      if (place(model) == model && place(image) == image)
        harms.emplace(model, Cat("take ", place(file), " for ", image));
    }
  }
  for (const auto& [model, harm] : harms) {
    if (keeps_models && !request.force)
      return absl::FailedPreconditionError(
          Cat(model, " would ", harm,
              ", and its paths cannot be rewritten, so nothing was moved; keep it with its files, "
              "or give --force"));
    changes.Say({Severity::kNote, "breaks-model", place(model),
                 Cat("it will ", harm, "; keep it with its files",
                     keeps_models ? ", or export it again" : ", or use mv --keep-models")});
  }
  return absl::OkStatus();
}

std::vector<std::string> SettingsThatDiffer(const SourceKind& was, const SourceKind& is) {
  std::set<std::string> names;
  if (was.kind != is.kind) names.insert("importer");
  for (const auto& [one, other] : {std::pair(&was, &is), std::pair(&is, &was)}) {
    for (const auto& [name, value] : one->settings) {
      const auto found = other->settings.find(name);
      if (found == other->settings.end() || found->second != value) names.insert(name);
    }
  }
  return {names.begin(), names.end()};
}

absl::Status MindRules(const Project& before, const Project& after, const MoveRequest& request,
                       const std::vector<std::string>& moved, FileChanges& changes) {
  const bool is_careful = request.KeepsModels(before.config()) && !request.force;
  for (const std::string& path : moved) {
    const std::string now = changes.PlaceOf(path);
    const std::optional<SourceKind> was = before.Classify(path);
    const std::optional<SourceKind> is = after.Classify(now);
    if (was && !is) {
      if (is_careful && BaseName(now).find('.') == std::string_view::npos)
        return absl::FailedPreconditionError(
            Cat(now,
                " has no extension and would not be cooked, so nothing was moved; end it with / to "
                "have a folder made, or give --force"));
      changes.Say({Severity::kWarning, "no-longer-a-source", now,
                   "under this name it is not cooked, so its assets go; check its extension, or "
                   "move it back"});
    } else if (was && (was->kind != is->kind || was->settings != is->settings)) {
      changes.Say({Severity::kNote, "other-rules", now,
                   Cat("the rules of content.toml differ here, which changes its ",
                       SomeOf(SettingsThatDiffer(*was, *is)), "; contentctl settings shows how")});
    }
  }
  return absl::OkStatus();
}

// A file that moves beside another of its name gets a suffix, whatever their order.
absl::Status PlanSuffix(const EditContext& context, const SourceRecord& before,
                        const std::string& suffix, FileChanges& changes) {
  const absl::StatusOr<std::string> meta =
      ReadDocumentFile(context.project().Absolute(MetaPath(before.path)));
  if (!absl::IsNotFound(meta.status())) RETURN_IF_ERROR(meta.status());
  if (HasErrors(before.meta_diagnostics))
    return absl::FailedPreconditionError(
        Cat(MetaPath(before.path), " has errors, so nothing was moved; mend it first"));
  Identity identity = before.own_guid ? Identity() : before.identity;
  identity.suffix = suffix;
  changes.Write(MetaPath(before.path), meta.ok() ? std::optional(*meta) : std::nullopt,
                WriteMeta(identity, meta.value_or(""), before.meta_settings));
  return absl::OkStatus();
}

absl::StatusOr<NewNames> NamesAfter(const EditContext& context, const Project& after,
                                    const std::vector<std::string>& moved, FileChanges& changes) {
  const SourceTable sources(context.catalog.database());
  std::map<std::string, std::vector<SourceRecord>> families;
  for (const std::string& path : moved) {
    const std::optional<SourceKind> kind = after.Classify(changes.PlaceOf(path));
    std::optional<SourceRecord> source = sources.Find(path);
    if (kind && source)
      families[FamilyOf(after.kinds(), kind->plain_name())].push_back(*std::move(source));
  }
  NewNames names;
  for (const auto& [name, movers] : families) {
    // A source that has a meta ranks first.
    std::vector<SourceRecord> family = movers;
    for (SourceRecord& mover : family) {
      mover.path = changes.PlaceOf(mover.path);
      mover.meta_hash = {};
    }
    for (SourceRecord& member : sources.InFamily(name)) {
      member.meta_hash = {0, 1};
      if (member.present() && changes.PlaceOf(member.path) == member.path)
        family.push_back(std::move(member));
    }
    AssignNames(after, family);
    for (size_t i = 0; i < movers.size(); ++i) {
      if (!movers[i].name.empty() && !family[i].name.empty() && family[i].name != movers[i].name)
        names[movers[i].name.str()] = family[i].name.str();
      if (family[i].identity.suffix == movers[i].meta_suffix) continue;
      RETURN_IF_ERROR(PlanSuffix(context, movers[i], family[i].identity.suffix, changes));
      changes.Say({Severity::kNote, "name-taken", family[i].path,
                   Cat("another source has its name, so this is ", family[i].name.str())});
    }
  }
  for (const auto& [from, to] : changes.moves())
    names[VirtualFolder(after, from)] = VirtualFolder(after, to);
  return names;
}

// A part or a variant follows its main asset, and a folder the one that it is in.
std::optional<std::string> Follow(const KindTable& kinds, const NewNames& names,
                                  const SourceTable& sources, const std::string& path) {
  if (path.ends_with('/')) {
    for (size_t end = path.find('/', 1); end != std::string::npos; end = path.find('/', end + 1)) {
      if (const auto found = names.find(path.substr(0, end + 1)); found != names.end())
        return found->second + path.substr(end + 1);
    }
    return std::nullopt;
  }
  for (const std::string& owner : PossibleOwners(path)) {
    const auto found = names.find(owner);
    if (found == names.end()) {
      if (owner == path && Extension(path) == ".tex" && SourceNamed(kinds, sources, path)) break;
      continue;
    }
    if (path.starts_with(owner)) return found->second + path.substr(owner.size());
    return WithoutExtension(found->second) + path.substr(WithoutExtension(owner).size());
  }
  return std::nullopt;
}

absl::Status FollowReferences(const EditContext& context, const NewNames& names,
                              const Renaming& renaming, FileChanges& changes) {
  std::set<std::string> signs;
  for (const auto& [name, now] : names)
    signs.insert(name.ends_with('/') ? name : WithoutExtension(name) + ".");
  for (const std::string& file : FilesWithReferences(context)) {
    const absl::Status status = RenameReferences(context, file, renaming, signs, changes);
    if (!IsContentError(status)) RETURN_IF_ERROR(status);
    if (status.ok()) continue;
    changes.Say({Severity::kError, "not-rewritten", changes.PlaceOf(file),
                 Cat("it still has the old paths, as ", ToDiagnostic(status).message,
                     "; contentctl cook shows each with its new one")});
  }
  return absl::OkStatus();
}

}  // namespace

bool MoveRequest::KeepsModels(const Config& config) const {
  return keep_models.value_or(config.IsOn("mv-keep-models"));
}

absl::StatusOr<FileChanges> PlanMove(const EditContext& context, const MoveRequest& request) {
  const Project& project = context.project();
  FileChanges changes;
  RETURN_IF_ERROR(PlanNamedMoves(project, request, changes));
  if (request.KeepsModels(project.config())) TakeFilesAlong(context, changes);
  std::vector<std::string> moved = FileTable(context.catalog.database()).RegularFiles();
  std::erase_if(moved, [&](const std::string& path) {
    return path.ends_with(kMetaExtension) || changes.PlaceOf(path) == path;
  });
  RETURN_IF_ERROR(MindModels(context, request, moved, changes));

  // Names depend on the rules, and what paks leave out depends on names.
  const SourceTable sources(context.catalog.database());
  NewNames names;
  const Renaming renaming = [&](const std::string& path) {
    return Follow(project.kinds(), names, sources, path);
  };
  FileChanges trial = changes;
  ASSIGN_OR_RETURN(const Project after, FollowGlobs(context, renaming, trial));
  ASSIGN_OR_RETURN(names, NamesAfter(context, after, moved, changes));
  RETURN_IF_ERROR(FollowGlobs(context, renaming, changes).status());
  RETURN_IF_ERROR(MindRules(project, after, request, moved, changes));
  RETURN_IF_ERROR(FollowReferences(context, names, renaming, changes));
  return changes;
}

}  // namespace content
