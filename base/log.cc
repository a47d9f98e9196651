#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <atomic>

namespace content {
namespace {

std::atomic<bool> enabled = false;

void Log(spdlog::level::level_enum level, std::string_view message) {
  if (!enabled) return;
  static spdlog::logger* const logger = [] {
    auto* made = new spdlog::logger("contentd", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made->set_pattern("%H:%M:%S.%e %v");
    return made;
  }();
  logger->log(level, spdlog::string_view_t(message.data(), message.size()));
}

}  // namespace

void EnableLog() { enabled = true; }
void LogInfo(std::string_view message) { Log(spdlog::level::info, message); }
void LogWarning(std::string_view message) { Log(spdlog::level::warn, message); }

}  // namespace content
