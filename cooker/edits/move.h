// `contentctl mv`.

#ifndef CONTENT_COOKER_EDITS_MOVE_H_
#define CONTENT_COOKER_EDITS_MOVE_H_

#include <string>

#include "cooker/edits/edit_context.h"
#include "cooker/edits/moved_references.h"

namespace content {

// A failure of the move itself goes to `report`. The one returned is the catalog's.
absl::Status Move(const EditContext& context, const std::string& from, const std::string& to,
                  absl::StatusOr<MoveReport>& report);

}  // namespace content

#endif  // CONTENT_COOKER_EDITS_MOVE_H_
