// `contentctl replace`.

#ifndef CONTENT_COOKER_EDITS_REPLACE_H_
#define CONTENT_COOKER_EDITS_REPLACE_H_

#include <string>

#include "cooker/edits/edit_context.h"
#include "cooker/edits/file_changes.h"

namespace content {

// Each reference to one asset comes to name another, in the form that it had. Those to a main
// asset's parts go to the parts of the same names. The old asset need not exist any more.
absl::StatusOr<FileChanges> PlanReplace(const EditContext& context, const std::string& old_name,
                                        const std::string& new_name);

}  // namespace content

#endif  // CONTENT_COOKER_EDITS_REPLACE_H_
