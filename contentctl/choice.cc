#include "contentctl/choice.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "cooker/project/glob.h"

namespace content {

bool AssetNames::Pattern::Matches(const std::string& source, const std::string& path) const {
  return MatchesAsset(glob, source, path);
}

absl::StatusOr<AssetNames> AssetNames::Of(const Content& content,
                                          const std::vector<std::string>& names, bool as_typed) {
  AssetNames all;
  for (const std::string& name : names) {
    std::string written = ToNfc(name);
    std::replace(written.begin(), written.end(), '\\', '/');
    if (as_typed && content.session != nullptr && !IsBareGlob(written))
      written = content.session->Relative(written);
    const auto match = content.resolver.Find(written);
    if (match.ok()) {
      all.named_.insert(match->asset.path.str());
    } else if (absl::IsNotFound(match.status())) {
      const bool is_glob = written.find_first_of("*?") != std::string::npos;
      all.patterns_.push_back(
          {NormalizePath(written), is_glob ? absl::NotFoundError(Cat("no asset matches ", name))
                                           : content.Find(name).status()});
    } else {
      return match.status();
    }
  }
  return all;
}

bool AssetNames::Matches(const AssetInfo& asset) const {
  return MatchesSource(asset.source, asset.path.str());
}

bool AssetNames::MatchesSource(const std::string& source, const std::string& main_path) const {
  return named_.contains(main_path) ||
         std::any_of(patterns_.begin(), patterns_.end(),
                     [&](const Pattern& pattern) { return pattern.Matches(source, main_path); });
}

std::vector<absl::Status> AssetNames::FindIdle(const std::vector<AssetInfo>& assets) const {
  std::vector<absl::Status> misses;
  for (const Pattern& pattern : patterns_) {
    if (std::none_of(assets.begin(), assets.end(), [&](const AssetInfo& asset) {
          return pattern.Matches(asset.source, asset.path.str());
        }))
      misses.push_back(pattern.miss.ok()
                           ? absl::NotFoundError(Cat("no asset matches ", pattern.glob))
                           : pattern.miss);
  }
  return misses;
}

}  // namespace content
