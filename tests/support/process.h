#ifndef CONTENT_TESTS_SUPPORT_PROCESS_H_
#define CONTENT_TESTS_SUPPORT_PROCESS_H_

#include <sys/types.h>

#include <cstdint>
#include <cstdio>
#include <functional>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace content {

// A child process whose output can be read as it comes. It is killed when this goes.
class Process {
 public:
  // The program is looked for on PATH. Standard error is captured only `with_errors`.
  explicit Process(const std::vector<std::string>& command, bool with_errors = true);
  Process(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }

  // Blocks for the next line that holds `text`; nothing if the output ends first.
  std::optional<std::string> ReadLineWith(const std::string& text);
  std::string ReadRest();
  // Drops the rest as it comes, so that the process never waits on a full pipe.
  void IgnoreRest();

  // The exit code, or 128 plus the signal.
  int Wait();
  int Stop(int signal);

 private:
  pid_t pid_ = 0;
  std::FILE* output_ = nullptr;
  std::thread ignorer_;
};

struct Finished {
  int exit_code = 0;
  std::string output;
};

Finished RunToEnd(const std::vector<std::string>& command, bool with_errors = true);

// Runs `body` on a thread for which, as for the processes that it starts, one system call fails.
void WithFailingSystemCall(uint32_t number, uint32_t error, const std::function<void()>& body);

// A FIFO at which an import waits, when its model's generator is spell().
class Gate {
 public:
  explicit Gate(std::string path);

  std::string spell() const { return "test:gate:" + path_; }

  // Blocks until an import is at the gate.
  void AwaitArrival();
  // Lets it through, and all later ones.
  void Open();

 private:
  std::string path_;
  std::FILE* writer_ = nullptr;
};

}  // namespace content

#endif  // CONTENT_TESTS_SUPPORT_PROCESS_H_
