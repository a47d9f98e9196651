#ifndef CONTENT_COOKER_EDITS_MOVE_FILES_H_
#define CONTENT_COOKER_EDITS_MOVE_FILES_H_

#include <string>

#include "absl/status/statusor.h"
#include "cooker/project/project.h"

namespace content {

// Moves a file with its meta, or a folder, within the source folders. As with mv(1), a destination
// that is a folder means into it. Never replaces anything. Returns the new path.
absl::StatusOr<std::string> MoveSource(const Project& project, const std::string& from,
                                       std::string to);

}  // namespace content

#endif  // CONTENT_COOKER_EDITS_MOVE_FILES_H_
