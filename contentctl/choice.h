// What the names given to --only and --except stand for.

#ifndef CONTENT_CONTENTCTL_CHOICE_H_
#define CONTENT_CONTENTCTL_CHOICE_H_

#include <set>
#include <string>
#include <vector>

#include "contentctl/session.h"

namespace content {

class AssetNames {
 public:
  // Each is an ASSET, or else a folder or a glob: of virtual paths if it starts with a slash, and
  // otherwise of sources' paths. Such a path is tried from the working directory if `as_typed`.
  static absl::StatusOr<AssetNames> Of(const Content& content,
                                       const std::vector<std::string>& names, bool as_typed);

  bool empty() const { return named_.empty() && patterns_.empty(); }
  bool Matches(const AssetInfo& asset) const;
  // Whether the source's main asset, which has or would have that path, matches.
  bool MatchesSource(const std::string& source, const std::string& main_path) const;

  // Of the names that match none of `assets`, why each is no asset.
  std::vector<absl::Status> FindIdle(const std::vector<AssetInfo>& assets) const;

 private:
  struct Pattern {
    std::string glob;
    absl::Status miss;

    bool Matches(const std::string& source, const std::string& path) const;
  };

  std::set<std::string> named_;  // Virtual paths.
  std::vector<Pattern> patterns_;
};

}  // namespace content

#endif  // CONTENT_CONTENTCTL_CHOICE_H_
