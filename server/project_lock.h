// One process at a time works on a project. The lock is on the project's folder itself, so deleting
// content/ cannot let a second one in.

#ifndef CONTENT_SERVER_PROJECT_LOCK_H_
#define CONTENT_SERVER_PROJECT_LOCK_H_

#include <string>
#include <variant>

#include "client/channel.h"

namespace content {

// The lock, or a channel to the daemon that has it. Waits while a contentctl has it.
absl::StatusOr<std::variant<File, Channel>> LockOrConnect(const std::string& project);

// The id of the process that listens on the project's socket; 0 if it cannot be told.
int DaemonProcessId(const File& project);

}  // namespace content

#endif  // CONTENT_SERVER_PROJECT_LOCK_H_
