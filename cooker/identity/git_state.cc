#include "cooker/identity/git_state.h"

#include <algorithm>

#include "base/file_system.h"
#include "base/path.h"

namespace content {

GitState StateOfWorkTree(const std::string& top) {
  std::string git = JoinPath(top, ".git");
  // In a linked work tree or a submodule, .git is a file that names the real folder.
  if (const std::string text = ReadFile(git).value_or(""); text.starts_with("gitdir: ")) {
    constexpr size_t kStart = sizeof "gitdir: " - 1;
    git = JoinPath(top, text.substr(kStart, text.find_first_of("\r\n") - kStart));
  }
  if (Exists(JoinPath(git, "index.lock"))) return GitState::kLocked;
  for (const char* marker : {"MERGE_HEAD", "rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD",
                             "REVERT_HEAD", "sequencer", "BISECT_START"}) {
    if (Exists(JoinPath(git, marker))) return GitState::kInOperation;
  }
  return ReadFile(JoinPath(git, "HEAD")).value_or("ref:").starts_with("ref:") ? GitState::kIdle
                                                                              : GitState::kDetached;
}

GitState GitStateOf(const Project& project) {
  GitState state = GitState::kIdle;
  for (const SourceFolder& source : project.config().sources) {
    const std::string path = project.Absolute(source.path);
    bool is_nearest = true;
    for (std::string folder = RealPath(path).value_or(path); folder.size() > 1;
         folder = DirName(folder)) {
      if (!Exists(JoinPath(folder, ".git"))) continue;
      const GitState found = StateOfWorkTree(folder);
      if (std::exchange(is_nearest, false) || found != GitState::kDetached)
        state = std::max(state, found);
    }
  }
  return state;
}

}  // namespace content
