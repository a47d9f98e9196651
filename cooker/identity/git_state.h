// What git is doing to a work tree, as the files in its .git say.

#ifndef CONTENT_COOKER_IDENTITY_GIT_STATE_H_
#define CONTENT_COOKER_IDENTITY_GIT_STATE_H_

#include <string>

#include "cooker/project/project.h"

namespace content {

// In rising order of how much must wait.
enum class GitState : uint8_t {
  kIdle,  // Or there is no git.
  kDetached,
  kInOperation,  // A merge, rebase, cherry-pick, revert or bisect is open.
  kLocked,       // It is changing files right now.
};

// Of the work tree whose top is that folder.
GitState StateOfWorkTree(const std::string& top);

// Of the work trees that hold the source folders.
GitState GitStateOf(const Project& project);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_GIT_STATE_H_
