#include "cooker/identity/git_state.h"

#include "base/file_system.h"
#include "base/path.h"

namespace content {
namespace {

bool IsBusy(const std::string& folder) {
  std::string git = JoinPath(folder, ".git");
  // In a linked work tree or a submodule, .git is a file that names the real folder.
  if (const std::string text = ReadFile(git).value_or(""); text.starts_with("gitdir: ")) {
    constexpr size_t kStart = sizeof "gitdir: " - 1;
    git = JoinPath(folder, text.substr(kStart, text.find_first_of("\r\n") - kStart));
  }
  return Exists(git) &&
         (Exists(JoinPath(git, "index.lock")) || Exists(JoinPath(git, "rebase-merge")) ||
          Exists(JoinPath(git, "rebase-apply")));
}

}  // namespace

bool GitIsBusy(const Project& project) {
  for (const SourceFolder& source : project.config().sources) {
    const std::string path = project.Absolute(source.path);
    for (std::string folder = RealPath(path).value_or(path); folder.size() > 1;
         folder = DirName(folder)) {
      if (IsBusy(folder)) return true;
    }
  }
  return false;
}

}  // namespace content
