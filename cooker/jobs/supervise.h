// A command's life inside a worker process.

#ifndef CONTENT_COOKER_JOBS_SUPERVISE_H_
#define CONTENT_COOKER_JOBS_SUPERVISE_H_

#include <functional>
#include <string>
#include <vector>

#include "cooker/project/config.h"

namespace content {

struct CommandRun {
  std::vector<std::string> arguments;  // The first is the program's path.
  std::string folder;
  JobLimits limits;
  // As NAME=value, in the place of the worker's own.
  std::optional<std::vector<std::string>> environment;

  void Fields(auto& f) { f(arguments, folder, limits, environment); }
};

struct CommandEnd {
  enum class Stopped : uint8_t { kNo, kForTime, kForMemory };
  Stopped stopped = Stopped::kNo;
  int wait_status = 0;
  std::string output;  // The start of what it wrote to standard output and standard error.

  void Fields(auto& f) { f(stopped, wait_status, output); }
};

// Is told now and then how many bytes the command and all that it started are using.
using ReportMemory = std::function<void(uint64_t bytes)>;

// Runs it with no shell, and returns once neither it nor anything that it started is left, even a
// process that left its group. It is stopped at a limit, or when `parent`, a socket, closes.
CommandEnd Supervise(const CommandRun& run, int parent, const ReportMemory& report);

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_SUPERVISE_H_
