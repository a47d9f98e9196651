#include "base/user_folders.h"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>

#include "base/path.h"

namespace content {

std::string EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string UserFolder(const char* variable, const char* below_home) {
  std::string folder = EnvironmentVariable(variable);
  if (!folder.starts_with('/')) {
    std::string home = EnvironmentVariable("HOME");
    if (const passwd* user = home.starts_with('/') ? nullptr : getpwuid(getuid()))
      home = user->pw_dir;
    if (!home.starts_with('/')) return "";
    folder = JoinPath(home, below_home);
  }
  return JoinPath(folder, "contentd");
}

}  // namespace content
