#include "server/scope.h"

#include <vector>

#include "base/status.h"

namespace content {

absl::StatusOr<Scope::Found> Scope::Find(const std::string& name) const {
  ASSIGN_OR_RETURN(VirtualPathResolver::Match match, resolver.Find(name));
  return Found{std::move(match.asset), resolver.sources()[match.source]};
}

absl::Status Scope::ResolvePacked(const Repeated<std::string>& names,
                                  v1::ResolveResponse& response) const {
  const KeyTable* table =
      resolver.sources()[0].id == kFirstLooseSource ? snapshot->source().keys.get() : nullptr;
  std::vector<AssetIdentity> found(names.size());
  std::vector<std::string> others;
  if (table != nullptr) found = table->Find({names.begin(), names.end()});
  for (int i = 0; i < names.size(); ++i) {
    if (found[i].type == AssetType::kNone) others.push_back(names[i]);
  }
  ASSIGN_OR_RETURN(const auto matches, resolver.Resolve(others));
  auto match = matches.begin();
  for (AssetIdentity& asset : found) {
    if (asset.type == AssetType::kNone) {
      const auto& other = *match++;
      asset = other ? AssetIdentity{other->asset.key, other->asset.guid, other->asset.type}
                    : AssetIdentity{};
    }
    response.mutable_keys()->append(asset.key.view());
    response.add_guids(asset.guid.value);
    response.add_types(static_cast<v1::AssetType>(asset.type));
  }
  return absl::OkStatus();
}

}  // namespace content
