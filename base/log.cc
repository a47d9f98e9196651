#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <atomic>

#include "base/json.h"
#include "base/text.h"

namespace content {
namespace {

std::atomic<bool> enabled = false;
std::atomic<bool> as_json = false;

void Log(spdlog::level::level_enum level, std::string_view message) {
  if (!enabled) return;
  static spdlog::logger* const logger = [] {
    auto* made = new spdlog::logger("contentd", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made->set_pattern(as_json
                          ? R"({"time": "%Y-%m-%dT%H:%M:%S.%e%z", "level": "%l", "message": %v})"
                          : "%H:%M:%S.%e %v");
    return made;
  }();
  const std::string text = as_json ? QuoteJson(Printable(message)) : std::string(message);
  logger->log(level, spdlog::string_view_t(text.data(), text.size()));
}

}  // namespace

void EnableLog(bool json) {
  as_json = json;
  enabled = true;
}

void LogInfo(std::string_view message) { Log(spdlog::level::info, message); }
void LogWarning(std::string_view message) { Log(spdlog::level::warn, message); }

}  // namespace content
