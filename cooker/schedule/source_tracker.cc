#include "cooker/schedule/source_tracker.h"

#include <algorithm>

#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/identity/assign_identity.h"
#include "cooker/identity/changed_sources.h"

namespace content {

absl::Status CheckProjectFolder(const std::string& root, const FileStat& was) {
  if (!was.exists() || Stat(root).value_or(was).IsSameFile(was)) return absl::OkStatus();
  return absl::FailedPreconditionError(Cat(root, " was moved or deleted"));
}

SourceTracker::SourceTracker(const Project& paths, Catalog& catalog, SourceWatch* watch,
                             bool read_only)
    : catalog_(catalog),
      read_only_(read_only),
      configuration_(StoredConfiguration(paths, catalog, read_only)),
      project_folder_(Stat(paths.root()).value_or(FileStat{})),
      catalog_file_(Stat(paths.catalog_path()).value_or(FileStat{})),
      scanner_(catalog.database(), watch),
      invalidator_(catalog.database(), configuration_.project) {
  scanner_.SetProject(configuration_.project);
}

absl::Status SourceTracker::CheckSurroundings() const {
  RETURN_IF_ERROR(CheckProjectFolder(project().root(), project_folder_));
  if (!catalog_file_.exists()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const FileStat now, Stat(project().catalog_path()));
  if (!now.IsSameFile(catalog_file_)) return absl::DataLossError("the catalog was deleted");
  return Catalog::IsMarkedDamaged(project().catalog_path())
             ? absl::DataLossError("a reader found the catalog damaged")
             : absl::OkStatus();
}

absl::Status SourceTracker::Scan(const Hints& hints) {
  ++epoch_;
  return ScanWithinEpoch(hints);
}

absl::Status SourceTracker::ScanWithinEpoch(const Hints& hints) {
  RETURN_IF_ERROR(CheckSurroundings());
  RETURN_IF_ERROR(catalog_.CheckIntegrity());
  Hints wanted = hints;
  wanted.everything |= ReloadConfig(configuration_, catalog_, invalidator_, epoch_);
  scanner_.SetProject(configuration_.project);
  const Changes changes = scanner_.Scan(wanted);
  // Otherwise every source would seem to be gone.
  RETURN_IF_ERROR(CheckProjectFolder(project().root(), project_folder_));
  Dispatch(changes);
  NoteAnotherChance(catalog_.database(), changes.files);
  if (std::any_of(changes.files.begin(), changes.files.end(), [](const std::string& path) {
        return !path.ends_with(kMetaExtension) && !IsScratchName(BaseName(path));
      }))
    invalidator_.Announce(AnyFileTopic(), "it had failed, and a file that it may read changed",
                          epoch_);
  ReloadCommands(project(), catalog_);
  CheckTools(project(), catalog_.database(), invalidator_, epoch_);
  mounts_changed_ |= ReloadMounts(configuration_, catalog_, invalidator_, epoch_);
  needs_polling_ = changes.needs_polling || !project().config().mounts.empty();
  may_have_changed_sources_ = true;
  return catalog_.status();
}

bool SourceTracker::Rescan(const std::vector<std::string>& paths) {
  const Changes changes = scanner_.Scan({.paths = {paths.begin(), paths.end()}});
  Dispatch(changes);
  return !changes.files.empty();
}

void SourceTracker::Dispatch(const Changes& changes) {
  may_have_changed_sources_ |= !changes.files.empty();
  for (const std::string& path : changes.files) {
    NoteSourceChange(project(), catalog_.database(), path);
    for (const Dependant& reader : LinkTable::ReadersOf(catalog_.database(), path)) {
      if (reader.source != path && reader.hash != scanner_.ScannedHash(path))
        invalidator_.MarkPending(reader.profile, reader.source,
                                 Cat(path, ", which it reads, changed"), epoch_);
    }
  }
}

void SourceTracker::AssignIdentity(Intent intent) {
  const std::optional<Intent> last = std::exchange(last_intent_, intent);
  if (!std::exchange(may_have_changed_sources_, false) && last == intent && !is_unfinished_) return;
  const SourceTable sources(catalog_.database());
  const std::vector<std::string> changed = sources.Changed();
  const bool froze_or_thawed = !last || (last == Intent::kFrozen) != (intent == Intent::kFrozen);
  is_unfinished_ = false;
  if (changed.empty() && !froze_or_thawed && sources.JustLeft().empty()) return;
  // A file that has only now become a source has no hash yet.
  for (const std::string& path : changed) scanner_.ScannedHash(path);

  // Some programs save by deleting the file, and take their time over writing the new one.
  constexpr int64_t kSlowSaveNanoseconds = 2'000'000'000;
  const GitState git = GitStateOf(project());
  const IdentityChanges changes = content::AssignIdentity(
      project(), catalog_,
      {.writer = !MayWrite(intent, git)    ? MetaWriter::kNobody
                 : intent == Intent::kCook ? MetaWriter::kCook
                                           : MetaWriter::kWatcher,
       .tree_alone = intent == Intent::kFrozen,
       .git_is_busy = git > GitState::kDetached,
       .left_before = intent == Intent::kWatch ? FileClockNow() - kSlowSaveNanoseconds : INT64_MAX,
       .is_referenced = [&](Guid guid) {
         return !LinkTable::DependantsOf(catalog_.database(), GuidTopic(guid)).empty();
       }});
  is_unfinished_ = changes.is_unfinished;
  const std::vector<Profile> profiles = catalog_.Profiles();
  for (const auto& [source, reason] : changes.sources) {
    for (const Profile& profile : profiles)
      invalidator_.MarkPending(profile.id, source, reason, epoch_);
  }
  const auto announce = [&](Topic topic, const std::string& reason) {
    invalidator_.Announce(topic, reason, epoch_);
  };
  for (const std::string& path : changes.arrived_or_left) {
    announce(SourceTopic(path), Cat(path, " came or went"));
    announce(FileNameTopic(path), Cat(path, " came or went"));
  }
  for (const std::string& path : changes.redefined) {
    announce(SourceTopic(path), Cat(path, ", which it uses, changed"));
    announce(FileNameTopic(path), Cat(path, ", which it may use, changed"));
  }
  std::set<std::string> folders;
  for (const std::string& name : changes.names) {
    announce(NameTopic(name), Cat("the name ", name, " changed hands"));
    for (std::string folder = DirName(name); folder.size() > 1 && folders.insert(folder).second;
         folder = DirName(folder))
      announce(FolderTopic(folder), Cat(name, " came or went"));
  }
  for (const Guid guid : changes.guids)
    announce(GuidTopic(guid), Cat("the GUID ", guid.ToString(), " changed hands"));
  Rescan(changes.wrote);
}

void SourceTracker::Retry() {
  retried_ = may_have_changed_sources_ = true;
  Dispatch(scanner_.Scan({.unreadable = true}));
  SourceTable sources(catalog_.database());
  for (const SourceRecord& source : sources.WithDiagnostics()) {
    if (!source.guid_diagnostics.empty())
      sources.MarkChanged(source.path, "another source has its GUID");
    if (!source.meta_diagnostics.empty() && source.meta_diagnostics[0].code == "io-error")
      sources.MarkChanged(source.path, "its meta could not be read");
  }
  invalidator_.RetryFailed(epoch_);
}

bool SourceTracker::MayWrite(Intent intent, GitState git) {
  if (intent == Intent::kFrozen || intent == Intent::kLook || read_only_ || !catalog_.status().ok())
    return false;
  const bool busy = git > (intent == Intent::kCook ? GitState::kDetached : GitState::kIdle);
  if (std::exchange(awaits_git_, busy) && !busy) Retry();
  return !busy;
}

}  // namespace content
