#include "cooker/publish/publisher.h"

#include <algorithm>

#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/publish/stage_writer.h"

namespace content {
namespace {

// How far back a subscriber can resume from, and a retired stage be replayed from.
constexpr uint64_t kHistoryLength = 128;
constexpr size_t kMostStages = 5;
constexpr size_t kLargePublish = 256;
constexpr std::string_view kDirtySuffix = ".dirty";

// Locks a stage against readers; nothing if one holds it.
std::optional<File> LockStage(const std::string& path) {
  absl::StatusOr<File> folder = File::Open(path, File::Mode::kFolder);
  if (!folder.ok() || !folder->TryLock(File::Lock::kExclusive).value_or(false)) return std::nullopt;
  return *std::move(folder);
}

RootState LoadState(Database& database, ProfileId profile) {
  const std::string bytes = RootTable(database, profile, {}).State();
  std::optional<RootState> state = bytes.empty() ? RootState{} : Deserialize<RootState>(bytes);
  if (!state) database.FailAsDamaged("a root's record cannot be decoded");
  return std::move(state).value_or(RootState{});
}

}  // namespace

Publisher::Publisher(Catalog& catalog, const Profile& profile, const std::string& cooked_folder,
                     bool watch_stages)
    : catalog_(catalog),
      profile_(profile),
      link_(JoinPath(cooked_folder, profile.name)),
      folder_(JoinPath(cooked_folder, "." + profile.name)),
      state_(LoadState(catalog.database(), profile.id)),
      editor_(catalog.database(), profile.id, folder_, state_),
      audit_(folder_, watch_stages),
      unfinished_(!catalog.Property(UnfinishedProperty()).empty()) {
  base_ = Deserialize<BaseState>(catalog.Property(BaseProperty())).value_or(BaseState{});
  // A file that does not open is found out by PayloadsAreSound().
  for (const ResourceKind kind : kResourceKinds) editor_.payloads(kind).Open().IgnoreError();
}

std::string Publisher::PathOf(const std::string& name) const { return JoinPath(folder_, name); }

absl::Status Publisher::Recover() {
  RETURN_IF_ERROR(catalog_.status());
  if (state_.stages.empty()) {
    // A root from a lost catalog stays until there is a whole one to replace it.
    state_.rebuilding = Exists(link_);
    return absl::OkStatus();
  }
  const Stage live = state_.stages[0];
  std::erase_if(state_.stages, [&](const Stage& stage) {
    return stage.name != live.name && Exists(Cat(PathOf(stage.name), kDirtySuffix));
  });
  rewrite_ = StageStamps(PathOf(live.name)) != live.stamps;
  if (rewrite_) return absl::OkStatus();
  // Also when the link is right: no stage may be reused until the swap that retired it is synced.
  RETURN_IF_ERROR(PointLinkAt(live));
  CollectFiles();
  return absl::OkStatus();
}

bool Publisher::PayloadsAreSound() {
  const RootTable table = editor_.table();
  return std::all_of(kResourceKinds.begin(), kResourceKinds.end(),
                     [&](ResourceKind kind) { return editor_.payloads(kind).IsSound(table); });
}

bool Publisher::Audit(StageAudit::Depth depth) {
  if (state_.stages.empty()) return true;
  Stage& live = state_.stages[0];
  rewrite_ |= BaseName(ReadSymlink(link_).value_or("")) != live.name ||
              StageStamps(PathOf(live.name)) != live.stamps ||
              !audit_.IsWhole(live, PublishedTable(), depth);
  return !rewrite_;
}

absl::Status Publisher::Prepare(Generation oldest, bool even_if_empty) {
  const bool was_rebuilding = state_.rebuilding;
  if (std::exchange(unfinished_, false)) catalog_.SetProperty(UnfinishedProperty(), "");
  const bool changed =
      editor_.DropUnneeded() || (even_if_empty && state_.generation == Generation{});
  if (changed || rewrite_) {
    std::set<std::string> unsynced;
    if (changed) {
      RETURN_IF_ERROR(editor_.Seal(unsynced));
      state_.generation = state_.generation.Next();
    }
    // Stages share descriptors, so damage to one may be damage to all.
    if (std::exchange(rewrite_, false)) state_.stages.clear();
    ASSIGN_OR_RETURN(const Stage stage, WriteNewestStage(std::move(unsynced)));
    state_.stages.insert(state_.stages.begin(), stage);
    state_.stages.resize(std::min(state_.stages.size(), kMostStages));
    state_.rebuilding = false;
    CollectHistory(oldest);
  }
  UpdateKeys(was_rebuilding);
  PublishedTable().SetState(Serialize(state_));
  return catalog_.status();
}

void Publisher::UseBase(const Mounts& mounts) {
  editor_.SetBase(mounts.base);
  if (base_.stamps == mounts.base_stamps) return;
  base_ = {mounts.base_stamps, state_.generation.Next()};
  catalog_.SetProperty(BaseProperty(), Serialize(base_));
}

void Publisher::Postpone() {
  unfinished_ = true;
  if (editor_.has_changes()) catalog_.SetProperty(UnfinishedProperty(), "yes");
}

void Publisher::UpdateKeys(bool afresh) {
  constexpr size_t kMostUpdates = 4096;
  const std::set<AssetKey> touched = editor_.TakeTouched();
  if (afresh || touched.size() > kMostUpdates) keys_ = nullptr;
  if (keys_ != nullptr && !touched.empty())
    keys_ = std::make_shared<const KeyTable>(*keys_, touched, PublishedTable());
}

void Publisher::PrepareKeys() {
  if (keys_ == nullptr) keys_ = std::make_shared<const KeyTable>(PublishedTable());
}

bool Publisher::NeedsSpare() const { return spare_lags_ && !rewrite_ && !state_.stages.empty(); }

absl::Status Publisher::PrepareSpare() {
  ASSIGN_OR_RETURN(const Stage stage, WriteNewestStage({}));
  state_.stages.insert(state_.stages.begin() + 1, stage);
  spare_lags_ = false;
  PublishedTable().SetState(Serialize(state_));
  return catalog_.status();
}

void Publisher::DropSpares() {
  state_.stages.resize(std::min<size_t>(state_.stages.size(), 1));
  if (!state_.stages.empty()) unswapped_ = state_.stages[0].name;
}

absl::StatusOr<Stage> Publisher::WriteNewestStage(std::set<std::string> unsynced) {
  std::optional<File> lock;
  ASSIGN_OR_RETURN(Stage stage, TakeRetiredStage(lock));
  StagePlan plan{PathOf(stage.name), stage.generation};
  if (!state_.stages.empty()) {
    plan.live_folder = PathOf(state_.stages[0].name);
    plan.live = state_.stages[0].generation;
  } else {
    unsynced.insert({DirName(folder_), DirName(DirName(folder_))});
  }
  RETURN_IF_ERROR(WriteStage(plan, PublishedTable(), state_, unsynced));
  RETURN_IF_ERROR(catalog_.status());
  if (state_.stages.empty()) stage.verified_ns = FileClockNow();
  if (plan.holds == Generation{}) stage.listed_ns = FileClockNow();
  RETURN_IF_ERROR(SyncPaths(unsynced));
  spare_lags_ = state_.stages.empty() || unsynced.size() > kLargePublish ||
                std::max({state_.index_since, state_.data.values[0].since,
                          state_.data.values[1].since}) == state_.generation;
  stage.generation = state_.generation;
  stage.stamps = StageStamps(plan.folder);
  unswapped_ = stage.name;
  return stage;
}

// The newest one that nobody holds, marked dirty; or else a new one.
absl::StatusOr<Stage> Publisher::TakeRetiredStage(std::optional<File>& lock) {
  for (size_t i = 1; i < state_.stages.size(); ++i) {
    Stage stage = state_.stages[i];
    const bool usable = stage.generation >= state_.history_dropped &&
                        StageStamps(PathOf(stage.name)) == stage.stamps;
    if (usable && !(lock = LockStage(PathOf(stage.name)))) continue;
    state_.stages.erase(state_.stages.begin() + static_cast<ptrdiff_t>(i--));
    if (!usable) continue;
    RETURN_IF_ERROR(WriteFile(Cat(PathOf(stage.name), kDirtySuffix), ""));
    RETURN_IF_ERROR(SyncPath(folder_));
    return stage;
  }
  return Stage{UniqueName(""), {}, {}, state_.stages.empty() ? 0 : state_.stages[0].verified_ns};
}

absl::Status Publisher::Swap() {
  if (unswapped_.empty()) return absl::OkStatus();
  if (std::exchange(unswapped_, "") == state_.stages[0].name)
    RETURN_IF_ERROR(PointLinkAt(state_.stages[0]));
  CollectFiles();
  return absl::OkStatus();
}

absl::Status Publisher::PointLinkAt(const Stage& stage) {
  const std::string target = JoinPath(BaseName(folder_), stage.name);
  if (ReadSymlink(link_).value_or("") != target) {
    const std::string temporary = folder_ + ".link";
    RETURN_IF_ERROR(RemoveFile(temporary));
    RETURN_IF_ERROR(MakeSymlink(target, temporary));
    // A copy of the project that followed links has a real folder here.
    ASSIGN_OR_RETURN(const FileStat there, Stat(link_));
    if (there.kind == FileKind::kFolder && !there.is_symlink)
      RETURN_IF_ERROR(Rename(link_, PathOf(UniqueName("")), RenameMode::kNoReplace));
    RETURN_IF_ERROR(Rename(temporary, link_, RenameMode::kReplace));
  }
  return SyncPath(DirName(link_));
}

void Publisher::CollectHistory(Generation oldest) {
  RootTable table = PublishedTable();
  oldest = std::min(oldest, state_.generation);
  if (oldest > state_.bodies_dropped)
    table.DropBodies(std::exchange(state_.bodies_dropped, oldest), oldest);
  const Generation horizon{
      std::min(oldest.number,
               state_.generation.number - std::min(state_.generation.number, kHistoryLength))};
  if (horizon > state_.history_dropped) table.DropHistory(state_.history_dropped = horizon);
}

// Removes whatever the state does not name and no reader holds. What stays is tried again next
// time.
void Publisher::CollectFiles() {
  std::set<std::string> kept;
  for (const Stage& stage : state_.stages) kept.insert(stage.name);
  for (const DataState& data : state_.data.values) kept.insert(data.file);
  const std::vector<FolderEntry> entries = ListFolder(folder_).value_or(std::vector<FolderEntry>());
  for (const FolderEntry& entry : entries) {
    if (kept.contains(entry.name)) continue;
    const std::string path = PathOf(entry.name);
    if (entry.stat.kind != FileKind::kFolder) {
      // A mark outlives its stage, unless the catalog has that stage as whole again.
      const std::string marked = WithoutExtension(entry.name);
      if (!entry.name.ends_with(kDirtySuffix) || kept.contains(marked) || !Exists(PathOf(marked)))
        RemoveFile(path).IgnoreError();
    } else if (const std::optional<File> lock = LockStage(path)) {
      audit_.Forget(entry.name);
      RemoveTree(path).IgnoreError();
    }
  }
}

std::shared_ptr<const Snapshot> Publisher::MakeSnapshot(std::shared_ptr<CatalogReaders> readers,
                                                        std::shared_ptr<const Mounts> mounts) {
  // Half of what is kept, so that the history does not run out under a reader of this snapshot.
  const Generation recent{state_.generation.number -
                          std::min(state_.generation.number, kHistoryLength / 2)};
  Snapshot::Source source{.readers = std::move(readers),
                          .profile = profile_.id,
                          .generation = state_.generation,
                          .history = catalog_.history(),
                          .history_start = std::max(recent, base_.since),
                          .digest = state_.digest,
                          .asset_count = state_.asset_count,
                          .root = link_,
                          .mounts = std::move(mounts),
                          .keys = keys_};
  for (const ResourceKind kind : kResourceKinds) source.data[kind] = editor_.payloads(kind).file();
  return std::make_shared<const Snapshot>(std::move(source));
}

}  // namespace content
