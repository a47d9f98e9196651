#include "cooker/jobs/supervise.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "base/file_system.h"
#include "base/text.h"

namespace content {
namespace {

constexpr size_t kMostOutput = 1 << 16;
constexpr int kTickMilliseconds = 100;

// Each with its resident bytes. Orphans count, since this process adopts them.
std::map<pid_t, uint64_t> Descendants() {
  std::multimap<pid_t, std::pair<pid_t, uint64_t>> children;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; entry != end;
       entry.increment(error)) {
    const auto pid = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    std::string line;
    if (pid <= 0 || !std::getline(std::ifstream(entry->path() / "stat"), line, '\0')) continue;
    // After the name, which may hold anything: the state, the parent, and later the resident pages.
    const std::vector<std::string_view> fields =
        Split(std::string_view(line).substr(line.rfind(')') + 1), ' ');
    if (fields.size() > 22)
      children.emplace(
          std::strtol(fields[2].data(), nullptr, 10),
          std::pair(pid, std::strtoull(fields[22].data(), nullptr, 10) * getpagesize()));
  }
  std::map<pid_t, uint64_t> found;
  for (std::vector<pid_t> open = {getpid()}; !open.empty();) {
    auto [child, end] = children.equal_range(open.back());
    for (open.pop_back(); child != end; ++child) {
      if (found.insert(child->second).second) open.push_back(child->second.first);
    }
  }
  return found;
}

uint64_t MemoryOfDescendants() {
  uint64_t bytes = 0;
  for (const auto& [pid, resident] : Descendants()) bytes += resident;
  return bytes;
}

void EndDescendants() {
  for (pid_t reaped = 0; (reaped = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (reaped > 0) continue;
    for (const auto& [pid, resident] : Descendants()) kill(pid, SIGKILL);
    waitpid(-1, nullptr, 0);
  }
}

[[noreturn]] void Execute(const CommandRun& run, int output) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_DFL);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  std::vector<char*> arguments(run.arguments.size() + 1);
  for (size_t i = 0; i < run.arguments.size(); ++i)
    arguments[i] = const_cast<char*>(run.arguments[i].c_str());
  if (run.environment) {
    clearenv();
    for (const std::string& variable : *run.environment)
      putenv(const_cast<char*>(variable.c_str()));
  }
  if (chdir(run.folder.c_str()) == 0 && setenv("PWD", run.folder.c_str(), 1) == 0)
    execv(arguments[0], arguments.data());
  std::fprintf(stderr, "cannot run %s: %s\n", arguments[0], std::strerror(errno));
  _exit(127);
}

// Returns whether more may come.
bool ReadSome(int pipe, std::string& output) {
  char chunk[4096];
  const ssize_t count = read(pipe, chunk, sizeof chunk);
  if (count > 0 && output.size() < kMostOutput) output.append(chunk, count);
  return count > 0;
}

CommandEnd Await(pid_t child, int pipe, int parent, const JobLimits& limits,
                 const ReportMemory& report) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>(limits.seconds);
  const Descriptor exited(static_cast<int>(syscall(SYS_pidfd_open, child, 0)));
  pollfd watched[] = {{pipe, POLLIN, 0}, {parent, POLLIN, 0}, {exited.get(), POLLIN, 0}};
  CommandEnd end;
  for (auto weighed = Clock::now(); waitpid(child, &end.wait_status, WNOHANG) == 0;) {
    poll(watched, std::size(watched), kTickMilliseconds);
    if (watched[0].revents != 0 && !ReadSome(pipe, end.output)) watched[0].fd = -1;
    if (watched[1].revents != 0 || Clock::now() > deadline)
      end.stopped = CommandEnd::Stopped::kForTime;
    if (Clock::now() - weighed > std::chrono::milliseconds(kTickMilliseconds)) {
      weighed = Clock::now();
      const uint64_t bytes = MemoryOfDescendants();
      report(bytes);
      if (bytes >> 20 > limits.memory_mb) end.stopped = CommandEnd::Stopped::kForMemory;
    }
    if (end.stopped != CommandEnd::Stopped::kNo) break;
  }
  return end;
}

}  // namespace

CommandEnd Supervise(const CommandRun& run, int parent, const ReportMemory& report) {
  // The worker must outlive its parent for long enough to end the command.
  prctl(PR_SET_PDEATHSIG, 0);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  int ends[2] = {-1, -1};
  const pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
  if (child == 0) Execute(run, ends[1]);
  CommandEnd end{.wait_status = W_EXITCODE(127, 0),
                 .output = Cat("cannot start it: ", std::strerror(errno))};
  const Descriptor pipe(ends[0]);
  close(ends[1]);
  if (child > 0) end = Await(child, pipe.get(), parent, run.limits, report);
  EndDescendants();
  fcntl(pipe.get(), F_SETFL, O_NONBLOCK);
  while (end.output.size() < kMostOutput && ReadSome(pipe.get(), end.output)) {
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  return end;
}

}  // namespace content
