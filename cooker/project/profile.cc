#include "cooker/project/profile.h"

#include <algorithm>

namespace content {

Settings ProfileSettings::Apply(const Settings& own) const {
  Settings settings = defaults;
  settings.Override(own);
  if (defaults.max_size && own.max_size)
    settings.max_size = std::min(*defaults.max_size, *own.max_size);
  const Compression wanted = settings.compression.value_or(Compression::kBc);
  settings.compression =
      textures == Compression::kBc || wanted == Compression::kNone ? wanted : textures;
  if (textures == Compression::kNone) settings.quantise = false;
  return settings;
}

std::map<std::string, ProfileSettings> BuiltInProfiles() {
  return {{kDefaultProfile, {}},
          {"mobile", {Compression::kAstc, {.max_size = 2048, .quantise = true}}},
          {"raw", {Compression::kNone}}};
}

}  // namespace content
