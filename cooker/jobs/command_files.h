#ifndef CONTENT_COOKER_JOBS_COMMAND_FILES_H_
#define CONTENT_COOKER_JOBS_COMMAND_FILES_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace content {

// The files that a command left below a folder, by their paths in it. What cannot be cooked as a
// part is a ContentError: a link, a name that no asset can have, or too much.
absl::StatusOr<std::vector<std::string>> ListCommandFiles(const std::string& folder);

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_COMMAND_FILES_H_
