// Changes the strings of content.toml that name files or assets, and nothing else in it.

#ifndef CONTENT_COOKER_PROJECT_CONFIG_REWRITE_H_
#define CONTENT_COOKER_PROJECT_CONFIG_REWRITE_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cooker/contract/settings.h"

namespace content {

enum class ConfigName : uint8_t {
  kGlob,     // Of a rule, a budget or the exclusions.
  kPakName,  // In a pak's `only`.
  kPakExcept,
  kReference,  // In a setting.
};

// Gives the strings to put in one's place, or none to leave it.
using ConfigRenaming =
    std::function<std::vector<std::string>(ConfigName kind, const std::string& written)>;

// Nothing if the file is not TOML.
std::optional<std::string> RewriteConfig(std::string_view bytes, const SettingTable& settings,
                                         const ConfigRenaming& renaming);

}  // namespace content

#endif  // CONTENT_COOKER_PROJECT_CONFIG_REWRITE_H_
