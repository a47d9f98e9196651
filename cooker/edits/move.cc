#include "cooker/edits/move.h"

#include "base/file_system.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/edits/move_files.h"

namespace content {

absl::Status Move(const EditContext& context, const std::string& from, const std::string& to,
                  absl::StatusOr<MoveReport>& report) {
  RETURN_IF_ERROR(context.refresh({}, false));
  const absl::StatusOr<MovedReferences> references = MovedReferences::Find(context, from);
  RETURN_IF_ERROR(context.catalog.status());
  const absl::StatusOr<std::string> moved =
      references.ok() ? MoveSource(context.project(), from, to) : references.status();
  if (!moved.ok()) {
    report = moved.status();
    return absl::OkStatus();
  }
  const std::set<std::string> paths = {from, MetaPath(from), *moved, MetaPath(*moved)};
  const absl::Status refreshed = context.refresh(paths, false);
  const Project& project = context.project();
  report = refreshed.ok() ? references->Rewrite(context, *moved) : refreshed;
  if (!report.ok()) {
    const absl::Status undone = MoveSource(project, *moved, from).status();
    report = absl::UnavailableError(Cat(
        std::string(report.status().message()),
        undone.ok() ? "; nothing was moved" : Cat("; and ", *moved, " could not be moved back")));
    return refreshed.ok() ? context.refresh(paths, false) : refreshed;
  }
  if (project.Classify(from) && !project.Classify(*moved) &&
      !Exists(project.Absolute(*moved) + "/"))
    report->diagnostics.push_back({Severity::kWarning, "no-longer-a-source", *moved,
                                   "under this name it is not cooked, so its assets go; check its "
                                   "extension, or move it back"});
  return context.refresh({report->rewritten.begin(), report->rewritten.end()}, false);
}

}  // namespace content
