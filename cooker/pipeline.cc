#include "cooker/pipeline.h"

#include <algorithm>

#include "base/log.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/registry.h"
#include "cooker/project/commands.h"
#include "cooker/project/git_state.h"
#include "cooker/project/settle.h"
#include "cooker/project/trash.h"
#include "cooker/scan/changes.h"

namespace content {
namespace {

constexpr char kConfigProperty[] = "config";
constexpr char kToolsProperty[] = "tools";
constexpr char kCommandsProperty[] = "commands";
constexpr char kMountsProperty[] = "mounts";

// Change this whenever link would make other assets from the same results.
constexpr int kLinkVersion = 1;

// The last content.toml that was right. Before there is one, nothing is a source.
Config StoredConfig(Catalog& catalog) {
  return Deserialize<Config>(catalog.Property(kConfigProperty)).value_or(Config{.sources = {}});
}

absl::StatusOr<std::unique_ptr<Catalog>> OpenCatalog(const Project& project, bool read_only) {
  if (!read_only) {
    RETURN_IF_ERROR(MakeIgnoredFolder(project.content_folder()));
    return Catalog::Open(project.catalog_path());
  }
  return Exists(project.catalog_path()) ? Catalog::Open(project.catalog_path())
                                        : Catalog::OpenInMemory();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Pipeline>> Pipeline::Open(const Surroundings& surroundings) {
  ASSIGN_OR_RETURN(std::unique_ptr<Catalog> catalog,
                   OpenCatalog(surroundings.paths, surroundings.read_only));
  // A command soon gives its memory back, so it may hold all of a large cook's indexes.
  if (surroundings.watch == nullptr) catalog->SetCacheSize(256);
  return std::unique_ptr<Pipeline>(new Pipeline(surroundings, std::move(catalog)));
}

Pipeline::Pipeline(const Surroundings& surroundings, std::unique_ptr<Catalog> catalog)
    : surroundings_(surroundings),
      catalog_(std::move(catalog)),
      project_(std::make_shared<const Project>(surroundings.paths.root(), StoredConfig(*catalog_),
                                               surroundings.paths.content_folder())),
      scanned_project_(*project_),
      scanner_(scanned_project_, database(), surroundings.watch) {
  catalog_file_ = Stat(project_->catalog_path()).value_or(FileStat{});
  readers_ = std::make_shared<CatalogReaders>(project_->catalog_path(), catalog_->history());
  mounts_ = OpenMounts(project_->root(), project_->config().mounts, nullptr);
  NoteNewTools();
}

void Pipeline::NoteNewTools() {
  std::string tools = Cat(kLinkVersion);
  for (const Importer& importer : AllImporters())
    tools += Cat(";", importer.name, " ", importer.version);
  if (catalog_->Property(kToolsProperty) == tools) return;
  catalog_->SetProperty(kToolsProperty, tools);
  // Files that were of no known kind may be sources now.
  for (const std::string& path : FileTable(database()).RegularFiles()) {
    if (project_->Classify(path))
      SourceTable(database()).MarkUnsettled(path, "contentd was upgraded");
  }
}

absl::Status Pipeline::Activate(const std::string& profile, Timeline& timeline) {
  if (targets_.contains(profile)) return absl::OkStatus();
  Target target{.timeline = &timeline};
  for (const Profile& known : catalog_->Profiles()) {
    if (known.name == profile) target.id = known.id;
  }
  if (target.id == 0)
    NoteProfile({target.id = catalog_->AddProfile(profile), profile},
                "it had not been cooked for this profile");
  target.publisher =
      std::make_unique<Publisher>(*catalog_, Profile{target.id, profile}, project_->cooked_folder(),
                                  surroundings_.store, surroundings_.watch != nullptr);
  if (!surroundings_.read_only) RETURN_IF_ERROR(target.publisher->Recover());
  const Linker::Services services{project_,           database(),          scanner_,
                                  surroundings_.pool, surroundings_.store, surroundings_.imported};
  target.linker =
      std::make_unique<Linker>(services, Profile{target.id, profile},
                               [&editor = target.publisher->editor()](const RootDelta& delta) {
                                 return editor.Apply(delta);
                               });
  RETURN_IF_ERROR(catalog_->status());
  // Those who followed a lost catalog must not be told that everything is gone.
  RootState& state = target.publisher->state();
  if (const auto last = timeline.Newest();
      last != nullptr && last->source().asset_count > 0 && state.generation == Generation{}) {
    state.rebuilding = true;
  } else {
    timeline.Publish(target.publisher->MakeSnapshot(readers_, mounts_));
  }
  targets_.emplace(profile, std::move(target));
  return absl::OkStatus();
}

absl::Status Pipeline::CheckCatalogFile() const {
  if (!catalog_file_.exists()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const FileStat now, Stat(project_->catalog_path()));
  if (!now.IsSameFile(catalog_file_)) return absl::DataLossError("the catalog was deleted");
  return Catalog::IsMarkedDamaged(project_->catalog_path())
             ? absl::DataLossError("a reader found the catalog damaged")
             : absl::OkStatus();
}

absl::Status Pipeline::Scan(const Hints& hints) {
  RETURN_IF_ERROR(CheckCatalogFile());
  RETURN_IF_ERROR(catalog_->CheckIntegrity());
  ++epoch_;
  if (ReloadConfig() || hints.everything) {
    scanner_.ScanEverything();
  }
  for (const std::string& path : hints.paths) scanner_.ScanHint(path);
  needs_polling_ = hints.polled ? scanner_.ScanPolled() : true;
  if (DispatchTouched())
    Announce(kAnyFileTopic, "it had failed, and a file that it may read changed");
  NoteCommands();
  ReloadMounts();
  return catalog_->status();
}

// Returns whether it changed.
bool Pipeline::ReloadConfig() {
  Diagnostics diagnostics;
  const std::optional<Config> config = LoadConfig(project_->root(), diagnostics);
  if (diagnostics != config_diagnostics_) {
    for (const Diagnostic& diagnostic : diagnostics) LogWarning(FormatDiagnostic(diagnostic));
  }
  config_diagnostics_ = std::move(diagnostics);
  if (!config || Serialize(*config) == Serialize(project_->config())) return false;
  const Project before = std::exchange(
      scanned_project_, Project(project_->root(), *config, project_->content_folder()));
  project_ = std::make_shared<const Project>(scanned_project_);
  catalog_->SetProperty(kConfigProperty, Serialize(*config));
  NoteConfigChange(before, *project_, database());
  for (const Profile& profile : catalog_->Profiles())
    NoteProfile(profile, "the profile's settings changed");
  return true;
}

void Pipeline::NoteProfile(const Profile& profile, const std::string& reason) {
  const auto& profiles = project_->config().profiles;
  const std::string settings =
      profiles.contains(profile.name) ? Serialize(profiles.at(profile.name)) : "none";
  if (catalog_->Property("profile " + profile.name) == settings) return;
  catalog_->SetProperty("profile " + profile.name, settings);
  MarkAllPending(profile.id, reason);
}

void Pipeline::NoteCommands() {
  const std::string commands = DescribeCommands(*project_);
  if (catalog_->Property(kCommandsProperty) == commands) return;
  catalog_->SetProperty(kCommandsProperty, commands);
  SourceTable sources(database());
  for (const std::string& path : sources.Present()) {
    const std::optional<SourceKind> kind = project_->Classify(path);
    if (kind && kind->importer->name == kCommandImporter)
      sources.MarkUnsettled(path, "its command was allowed, or is another program now");
  }
}

// What a generation serves never changes, so other mounts make a new one.
void Pipeline::ReloadMounts() {
  mounts_ = OpenMounts(project_->root(), project_->config().mounts, mounts_);
  needs_polling_ |= !project_->config().mounts.empty();
  if (catalog_->Property(kMountsProperty) == mounts_->stamps) return;
  catalog_->SetProperty(kMountsProperty, mounts_->stamps);
  for (auto& [name, target] : targets_) target.publisher->editor().MarkChanged();
}

void Pipeline::Announce(const std::string& topic, const std::string& reason) {
  for (const Dependant& dependant : LinkTable::Mentioning(database(), topic))
    MarkPending(dependant.profile, dependant.source, reason);
}

bool Pipeline::DispatchTouched() {
  bool any = false;
  for (const std::string& path : scanner_.TakeTouched()) {
    any |= !path.ends_with(kMetaExtension) && !IsScratchName(BaseName(path));
    NoteSourceChange(*project_, database(), path);
    for (const Dependant& reader : LinkTable::ReadersOf(database(), path)) {
      if (reader.source != path && reader.hash != scanner_.ScannedHash(path))
        MarkPending(reader.profile, reader.source, Cat(path, ", which it reads, changed"));
    }
  }
  return any;
}

// Our own writes are scanned at once, so that the events that they cause find nothing new.
void Pipeline::Rescan(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) scanner_.ScanHint(path);
  DispatchTouched();
}

void Pipeline::MarkPending(ProfileId profile, const std::string& source,
                           const std::string& reason) {
  for (auto& [name, target] : targets_) {
    if (target.id == profile) return target.linker->MarkPending(source, reason, epoch_);
  }
  LinkTable(database(), profile).MarkPending(source, reason);
}

void Pipeline::MarkAllPending(ProfileId profile, const std::string& reason) {
  for (const std::string& source : SourceTable(database()).Present())
    MarkPending(profile, source, reason);
}

void Pipeline::Retry() {
  doubts_payloads_ = true;
  scanner_.ScanFailing();
  DispatchTouched();
  SourceTable sources(database());
  for (const SourceRecord& source : sources.WithDiagnostics()) {
    if (!source.guid_diagnostics.empty())
      sources.MarkUnsettled(source.path, "another source has its GUID");
    if (!source.meta_diagnostics.empty() && source.meta_diagnostics[0].code == "io-error")
      sources.MarkUnsettled(source.path, "its meta could not be read");
  }
  for (auto& [name, target] : targets_) target.linker->RetryFailed(epoch_);
}

bool Pipeline::MayWrite(bool frozen) {
  if (frozen || surroundings_.read_only || !catalog_->status().ok()) return false;
  const bool busy = GitIsBusy(*project_);
  if (std::exchange(awaits_git_, busy) && !busy) Retry();
  return !busy;
}

void Pipeline::Settle(bool frozen) {
  const std::vector<std::string> unsettled = SourceTable(database()).Unsettled();
  if (unsettled.empty()) return;
  // A file that has only now become a source has no hash yet.
  for (const std::string& path : unsettled) scanner_.ScannedHash(path);

  const ChangeSet changes = SettleSources(*project_, *catalog_, MayWrite(frozen));
  const std::vector<Profile> profiles = catalog_->Profiles();
  for (const auto& [source, reason] : changes.sources) {
    for (const Profile& profile : profiles) MarkPending(profile.id, source, reason);
  }

  for (const std::string& path : changes.arrived_or_left) {
    Announce(SourceTopic(path), Cat(path, " came or went"));
    Announce(FileNameTopic(path), Cat(path, " came or went"));
  }
  for (const std::string& path : changes.redefined) {
    Announce(SourceTopic(path), Cat(path, ", which it uses, changed"));
    Announce(FileNameTopic(path), Cat(path, ", which it may use, changed"));
  }
  for (const std::string& name : changes.names)
    Announce(NameTopic(name), Cat("the name ", name, " changed hands"));
  for (const Guid guid : changes.guids)
    Announce(GuidTopic(guid), Cat("the GUID ", guid.ToString(), " changed hands"));
  Rescan(changes.wrote);
}

void Pipeline::CheckPayloads() {
  for (auto& [name, target] : targets_) {
    if (target.publisher->PayloadsAreSound()) continue;
    LogWarning(Cat("the data files of ", name, " are missing or damaged; making them again"));
    target.publisher->editor().Clear();
    MarkAllPending(target.id, "the root was damaged");
  }
}

absl::StatusOr<Linker::Clock::time_point> Pipeline::Advance(bool frozen) {
  Settle(frozen);
  // A barrier with nothing to cook repairs nothing, so that validate sees the root as it is.
  if (std::exchange(doubts_payloads_, false) || PendingCount() > 0) CheckPayloads();
  for (auto& [ticket, outcome] : surroundings_.pool.TakeFinished()) {
    const auto shared = std::make_shared<const JobOutcome>(std::move(outcome));
    for (auto& [name, target] : targets_) target.linker->Deliver(ticket, shared);
  }
  auto wake = Linker::Clock::time_point::max();
  for (auto& [name, target] : targets_) {
    ASSIGN_OR_RETURN(const auto again,
                     target.linker->Advance(epoch_, target.publisher->state().generation.Next()));
    wake = std::min(wake, again);
  }
  // Linking looks at files again, and may have found more to do.
  const size_t pending = PendingCount();
  DispatchTouched();
  if (PendingCount() != pending || !SourceTable(database()).Unsettled().empty())
    wake = Linker::Clock::now();
  RETURN_IF_ERROR(catalog_->status());
  return wake;
}

size_t Pipeline::PendingCount() const {
  size_t count = 0;
  for (const auto& [name, target] : targets_) count += target.linker->tasks().size();
  return count;
}

bool Pipeline::IsLinkedUpTo(Epoch epoch) const {
  return std::none_of(targets_.begin(), targets_.end(), [&](const auto& target) {
    return target.second.linker->tasks().HasTaskUpTo(epoch);
  });
}

bool Pipeline::Hurry(const std::string& profile, const std::vector<std::string>& names,
                     Epoch epoch) {
  Target& target = targets_.at(profile);
  bool done = true;
  for (const std::string& name : names) {
    const std::optional<std::string> source = FindSource(database(), target.id, name);
    // What is not known, or not there, may yet come from any pending source.
    bool pending = source && target.linker->Hurry(*source, epoch);
    const RootTable root = target.publisher->editor().table();
    const std::optional<AssetRecord> asset = FindAsset(root, name);
    for (const AssetRecord& needed :
         asset ? root.Closure(asset->key, false, false) : std::vector<AssetRecord>())
      pending |= target.linker->Hurry(needed.source, epoch);
    done &= !pending && ((asset && !asset->orphan) || IsLinkedUpTo(epoch));
  }
  return done;
}

}  // namespace content
