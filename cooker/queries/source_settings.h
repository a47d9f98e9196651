// A source's settings, and where each comes from.

#ifndef CONTENT_COOKER_QUERIES_SOURCE_SETTINGS_H_
#define CONTENT_COOKER_QUERIES_SOURCE_SETTINGS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "base/status.h"
#include "cooker/project/project.h"
#include "index/catalog.h"

namespace content {

struct SettingInUse {
  std::string name;   // An entry of a table follows a dot.
  std::string value;  // JSON.
  std::string help;
  std::string origin;  // default, version, profile, rule, file, meta or guess.
  std::string place;   // For people, such as "content.toml:12".
};

struct SourceSettings {
  std::string source;
  std::vector<SettingInUse> settings;  // All that apply to it, by name.
};

absl::StatusOr<SourceSettings> SettingsOf(const Project& project, Database& database,
                                          const Profile& profile, const std::string& name);

}  // namespace content

#endif  // CONTENT_COOKER_QUERIES_SOURCE_SETTINGS_H_
