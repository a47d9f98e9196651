// What `init` does for a project under git.

#ifndef CONTENT_CONTENTCTL_GIT_SETUP_H_
#define CONTENT_CONTENTCTL_GIT_SETUP_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cooker/project/config.h"

namespace content {

// Adds our lines to .gitattributes, unless it has them. Returns whether it did.
absl::StatusOr<bool> WriteGitAttributes(const std::string& root, const Config& config);

struct DriverSetup {
  bool changed = false;
  std::vector<std::string> advice;  // What is left for the user to do.
};
// Names `contentctl merge-meta` in the repository's own configuration, which no clone copies.
DriverSetup SetUpMergeDriver(const std::string& root);

}  // namespace content

#endif  // CONTENT_CONTENTCTL_GIT_SETUP_H_
