#ifndef CONTENT_BASE_USER_FOLDERS_H_
#define CONTENT_BASE_USER_FOLDERS_H_

#include <string>

namespace content {

// Empty if it is not set.
std::string EnvironmentVariable(const char* name);

// Our folder under one of the user's XDG folders, such as ("XDG_CACHE_HOME", ".cache"). Empty if
// the user has no home.
std::string UserFolder(const char* variable, const char* below_home);

}  // namespace content

#endif  // CONTENT_BASE_USER_FOLDERS_H_
