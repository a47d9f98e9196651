#include "tests/support/process.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/status.h"

namespace content {

Process::Process(const std::vector<std::string>& command, bool with_errors) {
  int ends[2];
  CHECK(pipe2(ends, O_CLOEXEC) == 0);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  if (with_errors) posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& argument : command)
    arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);
  CHECK(posix_spawnp(&pid_, arguments[0], &actions, nullptr, arguments.data(), environ) == 0);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  output_ = fdopen(ends[0], "r");
}

Process::~Process() {
  if (pid_ != 0) Stop(SIGKILL);
  if (ignorer_.joinable()) ignorer_.join();
  std::fclose(output_);
}

std::optional<std::string> Process::ReadLineWith(const std::string& text) {
  std::string line;
  for (int c = 0; (c = std::fgetc(output_)) != EOF;) {
    if (c != '\n') {
      line += static_cast<char>(c);
    } else if (line.find(text) != std::string::npos) {
      return line;
    } else {
      line.clear();
    }
  }
  return std::nullopt;
}

std::string Process::ReadRest() {
  std::string rest;
  for (int c = 0; (c = std::fgetc(output_)) != EOF;) rest += static_cast<char>(c);
  return rest;
}

void Process::IgnoreRest() {
  ignorer_ = std::thread([this] {
    while (std::fgetc(output_) != EOF) {
    }
  });
}

int Process::Wait() {
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int Process::Stop(int signal) {
  kill(pid_, signal);
  return Wait();
}

Finished RunToEnd(const std::vector<std::string>& command, bool with_errors) {
  Process process(command, with_errors);
  std::string output = process.ReadRest();
  return {process.Wait(), std::move(output)};
}

void WithFailingSystemCall(uint32_t number, uint32_t error, const std::function<void()>& body) {
  std::thread([&] {
    sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                           BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1),
                           BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
                           BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const sock_fprog filter{std::size(steps), steps};
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
          prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
    body();
  }).join();
}

Gate::Gate(std::string path) : path_(std::move(path)) { CHECK(mkfifo(path_.c_str(), 0600) == 0); }

void Gate::AwaitArrival() { writer_ = std::fopen(path_.c_str(), "we"); }

void Gate::Open() {
  unlink(path_.c_str());
  std::fclose(writer_);
}

}  // namespace content
