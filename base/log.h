// The daemon's log, on standard error. Silent until enabled, so that libraries and tools are.

#ifndef CONTENT_BASE_LOG_H_
#define CONTENT_BASE_LOG_H_

#include <string_view>

namespace content {

// With `json`, each line is an object with time, level and message.
void EnableLog(bool json = false);
void LogInfo(std::string_view message);
void LogWarning(std::string_view message);

}  // namespace content

#endif  // CONTENT_BASE_LOG_H_
