// `contentctl set`.

#ifndef CONTENT_COOKER_EDITS_SET_SETTINGS_H_
#define CONTENT_COOKER_EDITS_SET_SETTINGS_H_

#include <string>
#include <utility>
#include <vector>

#include "cooker/edits/edit_context.h"
#include "cooker/edits/file_changes.h"

namespace content {

// A setting's name, or with a dot an entry's in a table, and its value: JSON or a bare word. An
// empty one takes it out.
using Assignments = std::vector<std::pair<std::string, std::string>>;

// In the meta of each asset's source.
absl::StatusOr<FileChanges> PlanSet(const EditContext& context,
                                    const std::vector<std::string>& names,
                                    const Assignments& assignments);

}  // namespace content

#endif  // CONTENT_COOKER_EDITS_SET_SETTINGS_H_
