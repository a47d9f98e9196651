#include "cooker/edits/clean.h"

#include "base/status.h"
#include "cooker/edits/run_edit.h"
#include "cooker/identity/meta_upkeep.h"
#include "cooker/identity/trash.h"

namespace content {

absl::StatusOr<CleanReport> CleanSourceFolders(const EditContext& context,
                                               const CleanRequest& request) {
  RETURN_IF_ERROR(request.dry_run ? context.refresh({}, true) : BringMetasAlong(context));
  std::vector<std::string> paths = FindOrphanMetas(context.project(), context.catalog);
  if (request.unmanaged) {
    for (std::string& source : FindUnmanagedSources(context.project(), context.catalog))
      paths.push_back(std::move(source));
  }
  RETURN_IF_ERROR(context.catalog.status());
  CleanReport report{.trashed = paths};
  ASSIGN_OR_RETURN(report.pruned, PruneMetas(context.project(), context.catalog, request.dry_run));
  if (request.dry_run) return report;
  for (const std::string& path : paths) RETURN_IF_ERROR(MoveToTrash(context.project(), path));
  paths.insert(paths.end(), report.pruned.begin(), report.pruned.end());
  RETURN_IF_ERROR(context.refresh({paths.begin(), paths.end()}, false));
  return report;
}

}  // namespace content
