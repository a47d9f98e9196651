#include "cooker/project/profile.h"

#include <algorithm>

namespace content {

SettingValues ProfileSettings::Apply(const SettingTable& table, const SettingValues& own) const {
  SettingValues values = defaults;
  Override(values, own);
  for (const auto& [name, cap] : table.WithTrait(Setting::kCappedByProfile, defaults))
    values[name].number = std::min(values[name].number, cap.number);
  if (textures == "raw") {
    for (const auto& [name, value] : table.WithTrait(Setting::kLossy, values)) values.erase(name);
  }
  values["textures"].texts = {textures};
  return values;
}

std::map<std::string, ProfileSettings> BuiltInProfiles() {
  return {{kDefaultProfile, {}},
          {"mobile", {"astc", {{"max_size", {2048}}, {"quantise", {1}}}}},
          {"raw", {"raw"}}};
}

}  // namespace content
