#include "cooker/publish/find_by_name.h"

#include "base/path.h"
#include "base/text.h"
#include "cooker/contract/names.h"

namespace content {

std::optional<AssetRecord> FindAsset(const RootTable& table, const std::string& name) {
  if (const auto guid = Guid::Parse(name)) return table.Find(*guid);
  if (const auto key = AssetKey::Parse(name)) return table.Find(*key);
  if (name.starts_with('/')) {
    if (auto asset = table.Find(AssetKey::Of(VirtualPath::Trusted(ToNfc(name))))) return asset;
  }
  for (AssetRecord& asset : table.OfSource(NormalizePath(name))) {
    if (asset.is_main && !asset.orphan) return std::move(asset);
  }
  return std::nullopt;
}

std::optional<std::string> FindSource(const KindTable& kinds, Database& database, ProfileId profile,
                                      const std::string& name) {
  const SourceTable sources(database);
  if (const auto asset = FindAsset({database, profile, kNewest}, name)) return asset->source;
  if (const auto source = sources.Summary(NormalizePath(name))) return source->path;
  if (!name.starts_with('/')) return std::nullopt;
  for (const std::string& main : PossibleOwners(ToNfc(name))) {
    if (const auto source = SourceNamed(kinds, sources, main)) return source->path;
  }
  return std::nullopt;
}

}  // namespace content
