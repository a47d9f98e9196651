// What one kind of machine needs of cooked content.

#ifndef CONTENT_COOKER_PROJECT_PROFILE_H_
#define CONTENT_COOKER_PROJECT_PROFILE_H_

#include <map>
#include <string>

#include "cooker/contract/settings.h"

namespace content {

inline constexpr char kDefaultProfile[] = "desktop";

struct ProfileSettings {
  // "bc" or "astc". With "raw" the profile takes no lossy step, whatever a source's settings say.
  std::string textures = "bc";
  SettingValues defaults;  // Rules and metas override these.

  // A source's settings in this profile. `textures` is among them.
  SettingValues Apply(const SettingTable& table, const SettingValues& own) const;

  void Fields(auto& f) { f(textures, defaults); }
};

std::map<std::string, ProfileSettings> BuiltInProfiles();

}  // namespace content

#endif  // CONTENT_COOKER_PROJECT_PROFILE_H_
