// The pipeline's last stage: commit, swap, and look after the roots.

#include <malloc.h>

#include <algorithm>

#include "base/log.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/housekeeping.h"
#include "cooker/pipeline.h"
#include "cooker/project/trash.h"

namespace content {
namespace {

// How long the GUIDs of a source that is gone, with its meta, are remembered.
constexpr int64_t kDepartedNanoseconds = int64_t{30} * 24 * 3600 * 1'000'000'000;

}  // namespace

bool Pipeline::CanPublish() const {
  return std::none_of(targets_.begin(), targets_.end(), [](const auto& target) {
    return target.second.publisher->state().rebuilding && !target.second.linker->tasks().empty();
  });
}

absl::Status Pipeline::Publish(bool frozen) {
  for (auto& [name, target] : targets_)
    RETURN_IF_ERROR(
        target.linker->LinkFollowers(epoch_, target.publisher->state().generation.Next()));
  const bool owes = awaits_git_ || !SourceTable(database()).Owed(false).empty();
  const bool writes_metas = owes && MayWrite(frozen);
  const bool idle = PendingCount() == 0;
  if (idle) RETURN_IF_ERROR(KeepStoreWithinCap(*project_, *catalog_, surroundings_.store));
  absl::Status staged;
  const auto stage = [&] { staged = WriteStages(idle && !project_->config().sources.empty()); };
  if (writes_metas) {
    Rescan(WriteOwedMetas(*project_, *catalog_, Owed::kUntried, stage));
  } else {
    stage();
  }
  RETURN_IF_ERROR(staged);
  return CommitAndSwap();
}

absl::Status Pipeline::Commit() {
  RETURN_IF_ERROR(WriteStages(false));
  return CommitAndSwap();
}

absl::Status Pipeline::WriteStages(bool even_if_empty) {
  for (auto& [name, target] : targets_)
    RETURN_IF_ERROR(target.publisher->Prepare(target.timeline->OldestInUse(), even_if_empty));
  return absl::OkStatus();
}

absl::Status Pipeline::CommitAndSwap() {
  RETURN_IF_ERROR(catalog_->Commit());
  for (auto& [name, target] : targets_) {
    RETURN_IF_ERROR(target.publisher->Swap());
    const RootState& state = target.publisher->state();
    const std::shared_ptr<const Snapshot> last = target.timeline->Newest();
    if (state.generation == Generation{}) continue;
    const bool is_new =
        state.generation != last->generation() || catalog_->history() != last->source().history;
    // A GUID can change with no new generation.
    if (is_new || target.publisher->keys() != last->source().keys)
      target.timeline->Publish(target.publisher->MakeSnapshot(readers_, mounts_));
    if (!is_new) continue;
    ++generations_made_;
    LogInfo(Cat("published generation ", state.generation.number, " of ", name, ": ",
                Counted(state.asset_count, "asset")));
  }
  return absl::OkStatus();
}

absl::Status Pipeline::Tidy(bool frozen) {
  if (MayWrite(frozen)) {
    Rescan(WriteOwedMetas(*project_, *catalog_, Owed::kAll));
    const std::vector<std::string> orphans = FindOrphanMetas(*project_, *catalog_);
    for (const std::string& meta : orphans) {
      if (const absl::Status moved = MoveToTrash(*project_, meta); !moved.ok())
        LogWarning(std::string(moved.message()));
    }
    Rescan(orphans);
    Settle(frozen);
  }
  SourceTable(database()).ForgetDeparted(FileClockNow() - kDepartedNanoseconds);
  RETURN_IF_ERROR(MakeIgnoredFolder(project_->content_folder()));
  AuditRoots(StageAudit::Depth::kUsual);
  return catalog_->status();
}

void Pipeline::AuditRoots(StageAudit::Depth depth) {
  for (auto& [name, target] : targets_) {
    if (!target.publisher->Audit(depth))
      LogWarning(Cat("files of the root ", name, " were deleted or changed; writing it again"));
  }
}

absl::Status Pipeline::UseIdleTime() {
  for (auto& [name, target] : targets_) {
    if (!target.publisher->NeedsSpare() && target.publisher->keys() != nullptr) continue;
    target.publisher->PrepareKeys();
    RETURN_IF_ERROR(Commit());
    if (target.publisher->NeedsSpare()) RETURN_IF_ERROR(target.publisher->PrepareSpare());
    RETURN_IF_ERROR(Commit());
    // Only a start or a large cook leads here, and either leaves much memory free.
    malloc_trim(0);
  }
  return absl::OkStatus();
}

}  // namespace content
