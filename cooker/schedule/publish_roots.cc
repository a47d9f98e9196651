#include "cooker/schedule/publish_roots.h"

#include <malloc.h>

#include <algorithm>

#include "base/log.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/identity/meta_upkeep.h"
#include "cooker/identity/trash.h"
#include "cooker/project/content_folder.h"
#include "cooker/schedule/store_upkeep.h"

namespace content {
namespace {

// How long the GUIDs of a source that is gone, with its meta, are remembered.
constexpr int64_t kDepartedNanoseconds = int64_t{30} * 24 * 3600 * 1'000'000'000;

absl::Status WriteStages(OpenProject& open, const PublishOptions& options) {
  const bool has_sources = !open.sources().project().config().sources.empty();
  for (auto& [name, profile] : open.profiles()) {
    Publisher& publisher = *profile.publisher;
    publisher.UseBase(*open.sources().configuration().mounts);
    // With no cook in progress, sources that have changed may not be in the queue yet.
    if (!profile.can_publish() || (!options.cooking && publisher.state().rebuilding)) {
      publisher.Postpone();
    } else if (std::exchange(profile.runner->unpublished(), {}).sources > 0 || options.repairing ||
               publisher.editor().has_changes()) {
      RETURN_IF_ERROR(
          publisher.Prepare(profile.timeline->OldestInUse(),
                            options.cooking && has_sources && profile.runner->tasks().empty()));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> CommitAndSwap(OpenProject& open) {
  RETURN_IF_ERROR(open.catalog().Commit());
  bool any_is_new = false;
  for (auto& [name, profile] : open.profiles()) {
    Publisher& publisher = *profile.publisher;
    if (publisher.was_left_unfinished()) continue;
    RETURN_IF_ERROR(publisher.Swap());
    const RootState& state = publisher.state();
    const std::shared_ptr<const Snapshot> last = profile.timeline->Newest();
    if (state.generation == Generation{}) continue;
    const bool is_new = state.generation != last->generation() ||
                        open.catalog().history() != last->source().history;
    // A GUID can change with no new generation.
    if (is_new || publisher.keys() != last->source().keys)
      profile.timeline->Publish(
          publisher.MakeSnapshot(open.readers(), open.sources().configuration().mounts));
    if (!is_new) continue;
    any_is_new = true;
    LogInfo(Cat("published generation ", state.generation.number, " of ", name, ": ",
                Counted(state.asset_count, "asset")));
  }
  return any_is_new;
}

void AuditRoots(OpenProject& open, StageAudit::Depth depth) {
  for (auto& [name, profile] : open.profiles()) {
    if (profile.can_publish() && !profile.publisher->Audit(depth))
      LogWarning(Cat("files of the root ", name, " were deleted or changed; writing it again"));
  }
}

}  // namespace

absl::StatusOr<bool> PublishRoots(OpenProject& open, const PublishOptions& options) {
  SourceTracker& sources = open.sources();
  const Project& project = sources.project();
  // What a generation serves never changes, so other mounts make a new one.
  if (sources.TakeMountsChanged()) {
    for (auto& [name, profile] : open.profiles()) {
      if (options.cooking || profile.publisher->state().generation != Generation{})
        profile.publisher->editor().MarkChanged();
    }
  }
  const bool has_unwritten =
      sources.awaits_git() ||
      !SourceTable(open.catalog().database()).WithUnwrittenMeta(false).empty();
  const bool writes_metas = options.cooking && has_unwritten && sources.MayWrite(options.intent);
  // New results count as unused, so a long cook would walk through the store again and again.
  if (options.cooking &&
      std::any_of(open.profiles().begin(), open.profiles().end(),
                  [](auto& entry) { return entry.second.runner->tasks().empty(); }))
    RETURN_IF_ERROR(KeepStoreWithinCap(project, open.catalog(), open.surroundings().store));
  absl::Status staged;
  const auto stage = [&] { staged = WriteStages(open, options); };
  if (writes_metas) {
    sources.Rescan(WriteUnwrittenMetas(project, open.catalog(), Unwritten::kUnasked, stage));
  } else {
    stage();
  }
  RETURN_IF_ERROR(staged);
  return CommitAndSwap(open);
}

bool RebuildDamagedRoots(OpenProject& open) {
  bool any = false;
  for (auto& [name, profile] : open.profiles()) {
    if (profile.publisher->PayloadsAreSound()) continue;
    LogWarning(Cat("the data files of ", name, " are missing or damaged; making them again"));
    profile.publisher->editor().Clear();
    open.sources().invalidator().MarkAllPending(profile.profile.id, "the root was damaged",
                                                open.sources().epoch());
    any = true;
  }
  return any;
}

absl::Status TidyUp(OpenProject& open, Intent intent) {
  SourceTracker& sources = open.sources();
  if (sources.MayWrite(intent)) {
    sources.Rescan(WriteUnwrittenMetas(sources.project(), open.catalog(), Unwritten::kAll));
    const std::vector<std::string> orphans = FindOrphanMetas(sources.project(), open.catalog());
    for (const std::string& meta : orphans) {
      if (const absl::Status moved = MoveToTrash(sources.project(), meta); !moved.ok())
        LogWarning(std::string(moved.message()));
    }
    sources.Rescan(orphans);
    sources.AssignIdentity(intent);
  }
  SourceTable(open.catalog().database()).ForgetDeparted(FileClockNow() - kDepartedNanoseconds);
  RETURN_IF_ERROR(MakeContentFolder(sources.project()));
  AuditRoots(open, StageAudit::Depth::kUsual);
  return open.catalog().status();
}

void CleanRoots(OpenProject& open) {
  AuditRoots(open, StageAudit::Depth::kEveryFile);
  for (auto& [name, profile] : open.profiles()) {
    if (profile.can_publish()) profile.publisher->DropSpares();
  }
}

absl::Status UseIdleTime(OpenProject& open) {
  for (auto& [name, profile] : open.profiles()) {
    Publisher& publisher = *profile.publisher;
    if (!profile.runner->tasks().empty() || publisher.was_left_unfinished() ||
        (!publisher.NeedsSpare() && publisher.keys() != nullptr))
      continue;
    publisher.PrepareKeys();
    RETURN_IF_ERROR(CommitAndSwap(open).status());
    if (publisher.NeedsSpare()) RETURN_IF_ERROR(publisher.PrepareSpare());
    RETURN_IF_ERROR(CommitAndSwap(open).status());
    // Only a start or a large cook leads here, and either leaves much memory free.
    malloc_trim(0);
  }
  return absl::OkStatus();
}

}  // namespace content
