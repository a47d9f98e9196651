// What a studio's own importer tells us: its depfile and its messages. Safe on any input.

#ifndef CONTENT_COOKER_JOBS_COMMAND_OUTPUT_H_
#define CONTENT_COOKER_JOBS_COMMAND_OUTPUT_H_

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"

namespace content {

// The prerequisites of every rule of a Makefile-style depfile. Some compilers do not escape spaces,
// so words that are no file by themselves are joined where `exists` says that this makes one.
std::vector<std::string> ParseDepfile(std::string_view text,
                                      const std::function<bool(const std::string&)>& exists);

struct CommandMessages {
  Diagnostics located;  // With the file as the command wrote it.
  std::vector<std::string> other_lines;
};

// Reads `file:line:column: severity: text`, `file(line,column): ...` and `SEVERITY: file:line:
// ...`. A message that names no severity gets `unstated`.
CommandMessages ParseMessages(std::string_view output, Severity unstated);

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_COMMAND_OUTPUT_H_
