#ifndef CONTENT_COOKER_IDENTITY_GIT_STATE_H_
#define CONTENT_COOKER_IDENTITY_GIT_STATE_H_

#include "cooker/project/project.h"

namespace content {

// Whether git is rewriting a work tree that holds a source folder: a checkout, a merge or a rebase
// that has not ended. Files come and go then, and a new meta would be in git's way.
bool GitIsBusy(const Project& project);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_GIT_STATE_H_
