// What one kind of machine needs of cooked content.

#ifndef CONTENT_COOKER_PROJECT_PROFILE_H_
#define CONTENT_COOKER_PROJECT_PROFILE_H_

#include <map>
#include <optional>
#include <string>

#include "cooker/project/settings.h"

namespace content {

inline constexpr char kDefaultProfile[] = "desktop";

struct ProfileSettings {
  // kBc or kAstc. With kNone the profile takes no lossy step, whatever a source's settings say.
  Compression textures = Compression::kBc;
  Settings defaults;  // Rules and metas override these, but cannot raise max_size.

  // A source's settings in this profile.
  Settings Apply(const Settings& own) const;

  void Fields(auto& f) { f(textures, defaults); }
};

std::map<std::string, ProfileSettings> BuiltInProfiles();

}  // namespace content

#endif  // CONTENT_COOKER_PROJECT_PROFILE_H_
