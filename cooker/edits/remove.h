// `contentctl rm`.

#ifndef CONTENT_COOKER_EDITS_REMOVE_H_
#define CONTENT_COOKER_EDITS_REMOVE_H_

#include <string>
#include <vector>

#include "cooker/edits/edit_context.h"
#include "cooker/edits/file_changes.h"

namespace content {

// Each name is a file, a folder, or a source's main asset. Without `force`, it refuses while
// anything else uses one of them.
absl::StatusOr<FileChanges> PlanRemove(const EditContext& context,
                                       const std::vector<std::string>& names, bool force);

}  // namespace content

#endif  // CONTENT_COOKER_EDITS_REMOVE_H_
