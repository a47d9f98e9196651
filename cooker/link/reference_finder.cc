#include "cooker/link/reference_finder.h"

#include "base/path.h"
#include "base/text.h"
#include "cooker/contract/names.h"

namespace content {

TexturePaths TexturesOf(LinkContext& link, const std::string& image) {
  // A source that has never cooked, or that was of another kind then, has none.
  return Deserialize<TexturePaths>(link.LastLinkOf(image).exports).value_or(TexturePaths());
}

std::optional<TextureUsage> OwnUsageOf(const LinkContext& link, const SourceSummary& image) {
  const Settings settings(link.kinds().settings(), image.settings);
  return settings.Has("usage") ? settings.Choice<TextureUsage>("usage")
                               : link.UsageInBase(image.name);
}

std::optional<SourceSummary> ReferenceFinder::OwnerOf(const std::string& reference) {
  if (const std::optional<Guid> guid = Guid::Parse(reference)) {
    for (const std::string& holder : link_.HoldersOf(*guid)) {
      std::optional<SourceSummary> source = link_.FindSource(holder);
      // A clean cook would not know the GUIDs of a meta that cannot be read.
      if (source && (source->own_guid || !HasErrors(source->meta_diagnostics))) return source;
    }
  } else if (reference.starts_with('/')) {
    for (const std::string& name : PossibleOwners(ToNfc(reference))) {
      if (std::optional<SourceSummary> source = link_.SourceNamed(name)) return source;
    }
  }
  return std::nullopt;
}

std::optional<SourceSummary> ReferenceFinder::MainOwnerOf(const std::string& reference) {
  std::optional<SourceSummary> owner = OwnerOf(reference);
  const bool is_main =
      owner && !owner->name.empty() &&
      (owner->name.str() == ToNfc(reference) || Guid::Parse(reference) == owner->guid);
  return is_main ? std::move(owner) : std::nullopt;
}

// Such an asset is there only while a reference fails, so one to it could fail and resolve by
// turns. A model's fallback texture follows from files alone.
bool ReferenceFinder::IsThereOnlyForAFault(const AssetRecord& asset) {
  const std::string name = BaseName(asset.path.str());
  if (asset.is_main || asset.source.empty() ||
      (name != kMissingTextureName && name != kMissingMaterialName && name != kMissingDataName))
    return false;
  const Kind* kind =
      link_.kinds().Named(link_.FindSource(asset.source).value_or(SourceSummary{}).importer);
  return kind != nullptr &&
         (kind->method == Kind::Method::kEvaluate || kind->cooked_extension != ".model");
}

// A failing source keeps its uses of images, so that its last good version looks as it did. A clean
// cook would not have the X.<usage>.tex that comes of those.
bool ReferenceFinder::IsKeptForFailingUsers(const AssetRecord& asset) {
  if (asset.type != AssetType::kTexture || asset.is_main || link_.UsageInBase(asset.path))
    return false;
  const TexturePaths textures = TexturesOf(link_, asset.source);
  if (textures.empty()) return false;
  const std::optional<SourceSummary> image = link_.FindSource(asset.source);
  bool is_main_taken = image && OwnUsageOf(link_, *image);
  for (const auto& [usage, path] : textures) {
    const bool is_used = link_.HasUserThatDoesNotFail(asset.source, usage);
    if (path == asset.path) return !is_used || !is_main_taken;
    is_main_taken |= is_used;
  }
  return false;
}

Target ReferenceFinder::Search(const std::string& reference, bool is_written) {
  const std::optional<Guid> guid = Guid::Parse(reference);
  const std::optional<AssetRecord> asset =
      guid ? link_.FindAsset(*guid)
           : link_.FindAsset(AssetKey::Parse(reference).value_or(
                 AssetKey::Of(VirtualPath::Trusted(ToNfc(reference)))));
  Target target;
  if (asset && !asset->orphan && !IsThereOnlyForAFault(*asset) &&
      !(is_written && IsKeptForFailingUsers(*asset)))
    target = {asset->stale ? Target::State::kMissing : Target::State::kFound,
              AssetHandle{asset->key, asset->type}, asset->path.str(), asset->source, asset->guid};
  // A mod's own source may be about to replace the base's asset, or may have failed to.
  if (target.state == Target::State::kFound && !target.source.empty()) return target;
  if (const std::optional<SourceSummary> owner = OwnerOf(reference)) {
    link_.WaitFor(owner->path);
    if (link_.LastLinkOf(owner->path).failed) target.state = Target::State::kFailing;
    if (target.state != Target::State::kFound) target.source = owner->path;
  }
  return target;
}

Target ReferenceFinder::Find(const std::string& reference) {
  const auto [entry, is_new] = targets_.try_emplace(reference);
  if (is_new) entry->second = Search(reference, true);
  return entry->second;
}

std::vector<std::string> ReferenceFinder::WayBackFrom(const AssetKey& start) {
  struct Step {
    AssetKey key;
    size_t from = 0;
    std::string path;
  };
  std::vector<Step> steps = {{start}};
  std::set<AssetKey> seen = {steps[0].key};
  for (size_t at = 0; at < steps.size(); ++at) {
    if (no_way_back_.contains(steps[at].key)) continue;
    const std::optional<AssetRecord> asset = link_.FindAsset(steps[at].key);
    if (!asset || asset->stale) continue;
    steps[at].path = asset->path.str();
    if (asset->path == link_.source().name ||
        (asset->source == link_.source().path && asset->type == AssetType::kModelNodes)) {
      std::vector<std::string> way = {steps[at].path};
      for (size_t back = at; back != 0;)
        way.insert(way.begin(), steps[back = steps[back].from].path);
      return way;
    }
    for (const AssetKey& key : link_.LoadedWith(*asset)) {
      if (seen.insert(key).second) steps.push_back({key, at});
    }
  }
  no_way_back_.merge(seen);
  return {};
}

}  // namespace content
