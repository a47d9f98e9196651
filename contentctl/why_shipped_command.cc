// why, for a pak or for --only.

#include <algorithm>
#include <set>

#include "base/status.h"
#include "base/text.h"
#include "contentctl/choice.h"
#include "contentctl/commands.h"
#include "contentctl/output.h"

namespace content {
namespace {

// The shortest way down from `top` to the asset of that key, or nothing.
absl::StatusOr<std::vector<AssetInfo>> WayDown(const Container& container, const AssetInfo& top,
                                               const AssetKey& key) {
  std::vector<std::pair<AssetInfo, size_t>> steps = {{top, 0}};
  std::set<AssetKey> seen = {top.key};
  for (size_t at = 0; at < steps.size(); ++at) {
    if (steps[at].first.key == key) {
      std::vector<AssetInfo> way = {steps[at].first};
      while (at != 0) way.insert(way.begin(), steps[at = steps[at].second].first);
      return way;
    }
    ASSIGN_OR_RETURN(const auto needed, container.Closure(steps[at].first.key, {.direct = true}));
    for (const AssetInfo& next : needed) {
      if (seen.insert(next.key).second) steps.emplace_back(next, at);
    }
  }
  return std::vector<AssetInfo>();
}

// A pak does not record what was asked for. Those are the assets that nothing else there brings
// along.
absl::StatusOr<std::vector<AssetInfo>> TopsAbove(const Content::Found& asset) {
  ASSIGN_OR_RETURN(std::vector<AssetInfo> above,
                   asset.container->Closure(asset.key, {.reverse = true}));
  above.push_back(asset);
  // Of those that need each other in a circle, a scene is the likeliest to have been chosen.
  std::stable_partition(above.begin(), above.end(),
                        [](const AssetInfo& one) { return one.type == AssetType::kScene; });
  std::vector<AssetInfo> tops;
  std::set<AssetKey> brought;
  for (const AssetInfo& candidate : above) {
    if (brought.contains(candidate.key)) continue;
    ASSIGN_OR_RETURN(const auto closure, asset.container->Closure(candidate.key, {}));
    for (const AssetInfo& needed : closure) brought.insert(needed.key);
    std::erase_if(tops, [&](const AssetInfo& top) { return brought.contains(top.key); });
    tops.push_back(candidate);
  }
  return tops;
}

absl::StatusOr<std::vector<AssetInfo>> Chosen(const Content& content, const Container& container,
                                              const std::vector<std::string>& only) {
  ASSIGN_OR_RETURN(const Listing all, container.ListAll());
  std::vector<AssetInfo> chosen;
  for (const std::string& name : only) {
    ASSIGN_OR_RETURN(const AssetNames names, AssetNames::Of(content, {name}, true));
    if (const auto idle = names.FindIdle(all.assets); !idle.empty()) return idle[0];
    std::copy_if(all.assets.begin(), all.assets.end(), std::back_inserter(chosen),
                 [&](const AssetInfo& asset) { return names.Matches(asset); });
  }
  return chosen;
}

}  // namespace

Outcome RunWhyShipped(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Content content, Content::Open(arguments));
  ASSIGN_OR_RETURN(const Content::Found asset, content.Find(arguments.operands[0]));
  ASSIGN_OR_RETURN(const std::vector<AssetInfo> tops,
                   arguments.pak.only.empty()
                       ? TopsAbove(asset)
                       : Chosen(content, *asset.container, arguments.pak.only));
  Output chains = Output::array();
  for (const AssetInfo& top : tops) {
    ASSIGN_OR_RETURN(const std::vector<AssetInfo> way, WayDown(*asset.container, top, asset.key));
    std::vector<std::string> paths(way.size());
    for (size_t i = 0; i < way.size(); ++i) paths[i] = way[i].path.str();
    if (paths.empty()) continue;
    chains.push_back(paths);
    if (!arguments.json)
      PrintLine(paths.size() == 1 ? paths[0] + " is there for its own sake" : Join(paths, " -> "));
  }
  if (arguments.json) PrintJson({{"chains", chains}});
  if (!arguments.json && chains.empty()) PrintLine(Cat("none of those needs ", asset.path.str()));
  return chains.empty() ? Exit::kContentErrors : Exit::kSuccess;
}

}  // namespace content
