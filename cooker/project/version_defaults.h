// What `version` in content.toml chooses. Each default here is a setting, a severity or a command's
// flag that works under either version, so no other code asks which version it has.

#ifndef CONTENT_COOKER_PROJECT_VERSION_DEFAULTS_H_
#define CONTENT_COOKER_PROJECT_VERSION_DEFAULTS_H_

#include <array>
#include <string_view>
#include <vector>

namespace content {

inline constexpr int kNewestConfigVersion = 2;

struct VersionDefault {
  // "settings.NAME", which lies below every profile, "severity.CODE" or "flags.NAME".
  std::string_view key;
  std::array<std::string_view, kNewestConfigVersion> values;  // As TOML, from version 1 on.
};

const std::vector<VersionDefault>& VersionDefaults();

}  // namespace content

#endif  // CONTENT_COOKER_PROJECT_VERSION_DEFAULTS_H_
