// What commands ask of the pipeline between its steps.

#include <algorithm>

#include "base/path.h"
#include "base/status.h"
#include "cooker/housekeeping.h"
#include "cooker/pipeline.h"
#include "cooker/project/move.h"
#include "cooker/project/trash.h"

namespace content {

// Here, so that no scan sees the source without its meta, or a reference to its old path.
absl::Status Pipeline::Move(const std::string& from, const std::string& to,
                            absl::StatusOr<MoveReport>& report) {
  const SourceTable sources(database());
  Settle(false);
  const absl::StatusOr<MovedReferences> references =
      MovedReferences::Find(*project_, sources, from);
  RETURN_IF_ERROR(catalog_->status());
  const absl::StatusOr<std::string> moved =
      references.ok() ? MoveSource(*project_, from, to) : references.status();
  if (!moved.ok()) {
    report = moved.status();
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(Scan({.paths = {from, MetaPath(from), *moved, MetaPath(*moved)}}));
  Settle(false);
  RETURN_IF_ERROR(catalog_->status());
  report = references->Rewrite(*project_, sources, *moved);
  if (project_->Classify(from) && !project_->Classify(*moved) &&
      !Exists(project_->Absolute(*moved) + "/"))
    report->diagnostics.push_back({Severity::kWarning, "no-longer-a-source", *moved,
                                   "under this name it is not cooked, so its assets go; check its "
                                   "extension, or move it back"});
  return Scan({.paths = {report->rewritten.begin(), report->rewritten.end()}});
}

absl::StatusOr<ScenePreview> Pipeline::Preview(const std::string& profile,
                                               const std::string& source, const std::string& text) {
  const Target& target = targets_.at(profile);
  ScenePreview preview = PreviewScene(
      {*project_, SourceTable(database()), LinkTable(database(), target.id),
       RootTable(database(), target.id, target.publisher->state().generation), profile},
      source, text);
  RETURN_IF_ERROR(catalog_->status());
  return preview;
}

absl::StatusOr<CleanReport> Pipeline::Clean(const CleanRequest& request) {
  Settle(request.dry_run);
  if (!request.dry_run) Rescan(WriteOwedMetas(*project_, *catalog_, Owed::kAdopted));
  CleanReport report{FindOrphanMetas(*project_, *catalog_)};
  for (const std::string& source :
       request.unmanaged ? FindUnmanagedSources(*catalog_) : std::vector<std::string>())
    report.trashed.push_back(source);
  ASSIGN_OR_RETURN(report.freed_bytes,
                   CollectStore(*catalog_, surroundings_.store, 0, request.dry_run));
  if (request.dry_run) return report;
  for (const std::string& path : report.trashed) RETURN_IF_ERROR(MoveToTrash(*project_, path));
  Rescan(report.trashed);
  Settle(false);
  if (!CanPublish()) return report;
  AuditRoots(StageAudit::Depth::kEveryFile);
  for (auto& [name, target] : targets_) target.publisher->DropSpares();
  RETURN_IF_ERROR(Commit());
  return report;
}

absl::StatusOr<ProjectReport> Pipeline::MakeReport(const std::string& profile, bool count_ignored) {
  ProjectReport report =
      Report(*project_, database(), targets_.at(profile).id, *mounts_, config_diagnostics_);
  if (count_ignored) report.ignored = CountIgnored(*project_, database());
  RETURN_IF_ERROR(catalog_->status());
  return report;
}

absl::StatusOr<Overview> Pipeline::Survey(const std::string& profile) {
  constexpr size_t kMostQueued = 100;
  const Target& target = targets_.at(profile);
  const TaskQueue& tasks = target.linker->tasks();
  ProjectReport report =
      Report(*project_, database(), target.id, *mounts_, config_diagnostics_, !tasks.empty());
  RETURN_IF_ERROR(catalog_->status());
  Overview overview{tasks.size() + report.pending.size(), tasks.Upcoming(kMostQueued),
                    std::move(report.diagnostics), std::move(report.mounts)};
  for (size_t i = 0; i < std::min(report.pending.size(), kMostQueued); ++i)
    overview.queue.push_back(report.pending[i]);
  return overview;
}

absl::Status Pipeline::FindSlowestImports(const std::string& profile,
                                          std::vector<Tallied>& imports) {
  for (const LinkRecord& link : LinkTable(database(), targets_.at(profile).id).Slowest(kMostListed))
    imports.push_back({link.source, 1, link.microseconds});
  return catalog_->status();
}

absl::StatusOr<Explanation> Pipeline::Why(const std::string& profile, const std::string& name) {
  Explanation explanation = Explain(*project_, database(), targets_.at(profile).id, name);
  RETURN_IF_ERROR(catalog_->status());
  return explanation;
}

}  // namespace content
