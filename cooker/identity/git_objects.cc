#include "cooker/identity/git_objects.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <sstream>
#include <vector>

#include "absl/strings/escaping.h"
#include "base/file_system.h"
#include "base/log.h"
#include "base/path.h"
#include "base/text.h"

namespace content {
namespace {

// A hook's variables would lead git to another repository or index.
std::vector<std::string> GitEnvironment() {
  std::vector<std::string> variables = {"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none"};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    if (!text.starts_with("GIT_") || text.starts_with("GIT_CONFIG")) variables.emplace_back(text);
  }
  return variables;
}

std::vector<char*> Pointers(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

bool GitObjects::Start() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return false;
  Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);
  constexpr timeval kPatience{30, 0};
  setsockopt(ours.get(), SOL_SOCKET, SO_RCVTIMEO, &kPatience, sizeof kPatience);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  std::vector<std::string> command = {
      "git", "-C", work_tree_, "-c", "core.fsmonitor=", "cat-file", "--batch"};
  std::vector<std::string> environment = GitEnvironment();
  const int error = posix_spawnp(&pid_, "git", &actions, nullptr, Pointers(command).data(),
                                 Pointers(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) pid_ = 0;
  if (error == 0) stream_ = fdopen(ours.Release(), "r");
  return stream_ != nullptr;
}

void GitObjects::Stop() {
  if (stream_ != nullptr) std::fclose(std::exchange(stream_, nullptr));
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
  pid_ = 0;
}

std::nullopt_t GitObjects::Fail() {
  Stop();
  // Once it has answered, only this one object is at fault, as in a partial clone.
  if (works_) return std::nullopt;
  works_ = false;
  static std::atomic<bool> has_said = false;
  if (!has_said.exchange(true))
    LogWarning(
        Cat("git cannot be run in ", work_tree_,
            ", so which GUIDs are committed is not known; see what `git status` says there"));
  return std::nullopt;
}

bool GitObjects::Works() {
  if (!works_) Find("HEAD", UINT64_MAX);
  return works_ == true;
}

std::optional<GitObjects::Object> GitObjects::Find(const std::string& name, uint64_t most_bytes) {
  if (works_ == false || name.find('\n') != std::string::npos) return std::nullopt;
  const std::string question = name + "\n";
  if ((stream_ == nullptr && !Start()) ||
      send(fileno(stream_), question.data(), question.size(), MSG_NOSIGNAL) != std::ssize(question))
    return Fail();
  std::string header;
  for (int c = 0; (c = std::getc(stream_)) != '\n'; header += static_cast<char>(c)) {
    if (c == EOF) return Fail();
  }
  works_ = true;
  Object object;
  if (std::string type; header.starts_with(name + " missing") ||
                        !(std::istringstream(header) >> object.id >> type >> object.size))
    return std::nullopt;
  if (object.size > most_bytes) {
    // Starting again is quicker than reading past it.
    Stop();
    return object;
  }
  std::string& bytes = object.bytes.emplace(object.size, '\0');
  if (std::fread(bytes.data(), 1, bytes.size(), stream_) != bytes.size() ||
      std::getc(stream_) != '\n')
    return Fail();
  return object;
}

bool GitObjects::HasRecentHead(int back) {
  const auto [entry, is_new] = recent_heads_.try_emplace(back);
  if (is_new) entry->second = Works() && Find(Cat("HEAD@{", back, "}"), UINT64_MAX);
  return entry->second;
}

std::optional<std::string> GitObjects::IdOf(const std::string& revision, const std::string& path) {
  const auto [entry, is_new] = trees_.try_emplace(Cat(revision, ":", DirName(path)));
  std::map<std::string, std::string>& ids = entry->second;
  constexpr uint64_t kLargestTree = 256 << 20;
  if (const std::optional<Object> tree = is_new ? Find(entry->first, kLargestTree) : std::nullopt;
      tree && tree->bytes) {
    // Each entry is a mode, a space, a name, a zero and an id.
    const size_t id_size = tree->id.size() / 2;
    for (std::string_view rest = *tree->bytes;;) {
      const size_t space = rest.find(' ');
      const size_t end = rest.find('\0', space);
      if (end == std::string_view::npos || rest.size() - end <= id_size) break;
      ids.emplace(rest.substr(space + 1, end - space - 1),
                  absl::BytesToHexString({rest.data() + end + 1, id_size}));
      rest.remove_prefix(end + 1 + id_size);
    }
  }
  const auto found = ids.find(BaseName(path));
  return found == ids.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace content
