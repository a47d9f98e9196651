// The steps that every edit has.

#ifndef CONTENT_COOKER_EDITS_RUN_EDIT_H_
#define CONTENT_COOKER_EDITS_RUN_EDIT_H_

#include <functional>
#include <optional>

#include "cooker/edits/edit_context.h"
#include "cooker/edits/file_changes.h"

namespace content {

struct EditOptions {
  bool dry_run = false;
  bool confined = true;  // As for FileChanges::Check.
};

// Identifies every source, and gives one that was moved by hand its meta.
absl::Status BringMetasAlong(const EditContext& context);

using EditPlanner = std::function<absl::StatusOr<FileChanges>(const EditContext&)>;

// How the edit itself went goes to `outcome`, and one that has an outcome is not run again. The
// failure that is returned is the catalog's.
absl::Status RunEdit(const EditContext& context, const EditOptions& options,
                     const EditPlanner& plan, std::optional<absl::StatusOr<EditReport>>& outcome);

}  // namespace content

#endif  // CONTENT_COOKER_EDITS_RUN_EDIT_H_
