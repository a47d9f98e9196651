#include "cooker/edits/run_edit.h"

#include "cooker/edits/model_files.h"
#include "cooker/identity/meta_upkeep.h"

namespace content {

absl::Status RunEdit(const EditContext& context, const EditOptions& options,
                     const EditPlanner& plan, std::optional<absl::StatusOr<EditReport>>& outcome) {
  if (outcome) return absl::OkStatus();
  RETURN_IF_ERROR(options.dry_run ? context.refresh({}, true) : BringMetasAlong(context));
  EditContext informed = context;
  informed.files_of_failing = FindFilesOfFailing(context);
  const absl::StatusOr<FileChanges> changes = plan(informed);
  RETURN_IF_ERROR(context.catalog.status());
  absl::Status status =
      changes.ok() ? changes->Check(context.project(), options.confined) : changes.status();
  const bool applies = status.ok() && !options.dry_run;
  if (applies) status = changes->Apply(context.project());
  outcome = status.ok() ? absl::StatusOr<EditReport>(changes->Report()) : status;
  if (status.ok()) context.project().config().Regrade((*outcome)->diagnostics);
  return applies ? context.refresh(changes->TouchedPaths(), false) : absl::OkStatus();
}

absl::Status BringMetasAlong(const EditContext& context) {
  RETURN_IF_ERROR(context.refresh({}, false));
  const std::vector<std::string> brought =
      WriteUnwrittenMetas(context.project(), context.catalog, Unwritten::kAdopted);
  return context.refresh({brought.begin(), brought.end()}, false);
}

}  // namespace content
