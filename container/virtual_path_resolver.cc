#include "container/virtual_path_resolver.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "container/digest.h"
#include "container/missing_asset.h"
#include "format/descriptor.h"

namespace content {
namespace {

Diagnostic DescribeCollision(Collision kind, const AssetInfo& asset, const MountedSource& loser,
                             const MountedSource& winner) {
  constexpr const char* kCodes[] = {"path-collision", "key-collision", "duplicate-asset"};
  constexpr const char* kHow[] = {"with another key", "with other bytes", "with the same bytes"};
  const auto index = static_cast<size_t>(kind);
  return {Severity::kWarning, kCodes[index], loser.path,
          Cat(asset.path.str(), " (", asset.key.ToString(), ") is also in ", winner.path, ", ",
              kHow[index], ", and that comes first")};
}

using Users = std::multimap<AssetKey, std::string>;

// An asset that cannot be read is reported elsewhere.
Users FindUsers(const Container& container, const Listing& all) {
  Users users;
  for (const AssetInfo& asset : all.assets) {
    const Bytes descriptor = container.ReadDescriptor(asset.key).value_or(Bytes());
    for (const AssetHandle& handle :
         DependenciesOf(asset.path, descriptor.view()).value_or(std::vector<AssetHandle>()))
      users.emplace(handle.key, asset.path.str());
  }
  return users;
}

std::string WhoSeesWhich(const AssetKey& key, const Users& users, const MountedSource& loser,
                         const MountedSource& winner) {
  std::vector<std::string> names;
  for (auto [user, end] = users.equal_range(key); user != end; ++user)
    names.push_back(user->second);
  if (names.empty())
    return Cat("; a request for it gets that one, and nothing in ", loser.path, " needs it");
  return Cat("; a request for it gets that one, but ", SomeOf(names), ", from ", loser.path,
             ", still get", names.size() == 1 ? "s" : "", " this one. To replace it for all, pack ",
             winner.path, " with --base, and add it as a layer");
}

}  // namespace

absl::StatusOr<std::vector<std::optional<VirtualPathResolver::Match>>> VirtualPathResolver::Resolve(
    const std::vector<std::string>& names) const {
  std::vector<std::optional<Match>> matches(names.size());
  for (size_t source = 0; source < sources_.size() &&
                          !std::all_of(matches.begin(), matches.end(),
                                       [](const auto& match) { return match.has_value(); });
       ++source) {
    ASSIGN_OR_RETURN(auto found, sources_[source].container->Resolve(names));
    for (size_t i = 0; i < names.size(); ++i) {
      if (std::optional<AssetInfo>& asset = found[i]; asset && !matches[i])
        matches[i] = {*std::move(asset), source};
    }
  }
  return matches;
}

absl::StatusOr<VirtualPathResolver::Match> VirtualPathResolver::Find(std::string_view name,
                                                                     Diagnostics* warnings) const {
  ASSIGN_OR_RETURN(const auto matches, Resolve({std::string(name)}));
  const std::optional<Match>& match = matches[0];
  if (!match) return MissingAsset(name, sources_);
  for (size_t later = match->source + 1; warnings != nullptr && later < sources_.size(); ++later) {
    const absl::StatusOr<AssetInfo> other =
        sources_[later].container->Find(match->asset.path.str());
    if (other.ok() && other->key != match->asset.key)
      warnings->push_back(DescribeCollision(Collision::kPathWithTwoKeys, *other, sources_[later],
                                            sources_[match->source]));
  }
  return *match;
}

absl::StatusOr<AssetKey> VirtualPathResolver::KeyOf(std::string_view path,
                                                    Diagnostics* warnings) const {
  ASSIGN_OR_RETURN(const Match match, Find(path, warnings));
  return match.asset.key;
}

absl::StatusOr<VirtualPath> VirtualPathResolver::PathOf(const AssetKey& key) const {
  ASSIGN_OR_RETURN(const Match match, Find(key.ToString()));
  return match.asset.path;
}

absl::StatusOr<Listing> VirtualPathResolver::List(const ListQuery& query) const {
  if (sources_.size() == 1) return sources_[0].container->List(query);
  std::map<std::string, std::optional<AssetInfo>> merged;  // Nothing for a folder.
  std::string complete_to;  // Past this, some source has more than it gave.
  for (const MountedSource& source : sources_) {
    ASSIGN_OR_RETURN(Listing page, source.container->List(query));
    for (AssetInfo& asset : page.assets) merged.emplace(asset.path.str(), asset);
    for (const std::string& folder : page.folders) merged.emplace(folder, std::nullopt);
    if (!page.next.empty() && (complete_to.empty() || page.next < complete_to))
      complete_to = page.next;
  }
  Listing listing{.next = complete_to};
  std::string last;
  for (auto& [path, asset] : merged) {
    if (listing.assets.size() + listing.folders.size() == std::max<size_t>(query.limit, 1) ||
        (!complete_to.empty() && path > complete_to)) {
      listing.next = last;
      break;
    }
    last = path;
    if (asset) {
      listing.assets.push_back(*std::move(asset));
    } else {
      listing.folders.push_back(path);
    }
  }
  return listing;
}

absl::StatusOr<Diagnostics> VirtualPathResolver::FindCollisions(
    const std::set<Collision>& errors) const {
  Diagnostics diagnostics;
  std::map<VirtualPath, std::pair<AssetKey, size_t>> paths;
  std::map<AssetKey, size_t> keys;
  for (size_t index = 0; index < sources_.size() && sources_.size() > 1; ++index) {
    const Container& container = *sources_[index].container;
    std::optional<Users> users;
    ASSIGN_OR_RETURN(const Listing all, container.ListAll());
    for (const AssetInfo& asset : all.assets) {
      const auto report = [&](Collision kind, size_t winner) {
        diagnostics.push_back(DescribeCollision(kind, asset, sources_[index], sources_[winner]));
        if (errors.contains(kind)) diagnostics.back().severity = Severity::kError;
      };
      const auto& first = paths.try_emplace(asset.path, asset.key, index).first->second;
      if (first.first != asset.key) report(Collision::kPathWithTwoKeys, first.second);
      const size_t holder = keys.try_emplace(asset.key, index).first->second;
      if (holder == index) continue;
      const absl::StatusOr<Hash128> bytes = HashAsset(container, asset.key, {});
      const bool equal =
          bytes.ok() && bytes == HashAsset(*sources_[holder].container, asset.key, {});
      report(equal ? Collision::kKeyWithEqualBytes : Collision::kKeyWithOtherBytes, holder);
      if (equal) continue;
      if (!users) users = FindUsers(container, all);
      diagnostics.back().message +=
          WhoSeesWhich(asset.key, *users, sources_[index], sources_[holder]);
    }
  }
  return diagnostics;
}

}  // namespace content
