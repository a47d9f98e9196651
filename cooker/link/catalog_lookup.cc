#include "cooker/link/catalog_lookup.h"

#include <algorithm>
#include <utility>

#include "base/archive.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/registry.h"
#include "cooker/project/authored_guid.h"
#include "cooker/project/names.h"
#include "cooker/scene/prototype_model.h"
#include "cooker/scene/usage_guess.h"
#include "format/descriptor.h"

namespace content {
namespace {

constexpr char kMissingMaterialName[] = "_Missing.mat";

Material DefaultMaterial() {
  return {.shader = "gltf.pbr",
          .parameters = {{"baseColorFactor", ParameterType::kFloat, {1, 0, 1, 1}},
                         {"metallicFactor", ParameterType::kFloat, {0}},
                         {"roughnessFactor", ParameterType::kFloat, {1}}}};
}

bool CanHoldDataReferences(AssetType type) {
  return IsMaterial(type) || type == AssetType::kModel || type == AssetType::kModelNodes ||
         type == AssetType::kScene || type == AssetType::kData;
}

// Such an asset is there only while a reference fails, so one to it could fail and resolve by
// turns.
bool IsAuthoredStandIn(const SourceTable& sources, const AssetRecord& asset) {
  const std::string name = BaseName(asset.path.str());
  if (asset.is_main || (name != kMissingTextureName && name != kMissingMaterialName)) return false;
  const Importer* importer =
      ImporterNamed(sources.Find(asset.source).value_or(SourceRecord{}).importer);
  return importer != nullptr && DocumentKindOf(*importer);
}

AssetKey KeyOf(const Target& target) { return target.handle.value_or(AssetHandle{}).key; }

}  // namespace

Guid DerivedGuid(Guid owner, std::string_view role) {
  return Guid::Derive(Cat(Serialize(owner), role));
}
Guid AddedNodeGuid(Guid model, size_t position) {
  return DerivedGuid(model, Cat("node ", position));
}

std::optional<DocumentKind> DocumentKindOf(const Importer& importer) {
  if (importer.makes == Importer::Makes::kScene) return DocumentKind::kScene;
  if (importer.makes == Importer::Makes::kPrototype) return DocumentKind::kPrototype;
  if (importer.makes == Importer::Makes::kMaterial) return DocumentKind::kMaterial;
  if (importer.makes == Importer::Makes::kData) return DocumentKind::kData;
  return std::nullopt;
}

std::vector<AssetKey> StrongNeeds(const RootTable& root, const AssetRecord& asset) {
  if (!CanHoldDataReferences(asset.type)) return {};
  References references =
      ReadReferences(root.Descriptor(asset).value_or("")).value_or(References{});
  for (const uint32_t position : references.weak) references.handles[position] = {};
  std::set<AssetKey> keys;
  for (const AssetHandle& handle : references.handles) {
    if (CanHoldDataReferences(handle.type)) keys.insert(handle.key);
  }
  if (asset.type == AssetType::kModel) keys.insert(AssetKey::Of(CompanionPath(asset.path)));
  return {keys.begin(), keys.end()};
}

std::optional<SourceRecord> CatalogLookup::OwnerOf(const std::string& reference) {
  std::optional<SourceRecord> owner;
  if (const std::optional<Guid> guid = Guid::Parse(reference)) {
    output_.mentions.insert(GuidTopic(*guid));
    for (const std::string& holder : world_.sources.HoldersOf(*guid)) {
      output_.mentions.insert(SourceTopic(holder));
      std::optional<SourceRecord> source = world_.sources.Find(holder);
      // A clean cook would not know the GUIDs of a meta that cannot be read.
      if (!owner && source && (source->own_guid || !HasErrors(source->meta_diagnostics)))
        owner = std::move(source);
    }
  } else if (reference.starts_with('/')) {
    for (const std::string& name : PossibleOwners(ToNfc(reference))) {
      output_.mentions.insert(NameTopic(name));
      if (!owner) owner = SourceNamed(world_.sources, name);
    }
  }
  if (owner) output_.mentions.insert(SourceTopic(owner->path));
  return owner;
}

std::optional<SourceRecord> CatalogLookup::MainOwnerOf(const std::string& reference) {
  std::optional<SourceRecord> owner = OwnerOf(reference);
  const bool is_main =
      owner && !owner->name.empty() &&
      (owner->name.str() == ToNfc(reference) || Guid::Parse(reference) == owner->identity.guid);
  return is_main ? std::move(owner) : std::nullopt;
}

// A failing source keeps its uses of images, so that its last good version looks as it did. A clean
// cook would not have the X.<usage>.tex that comes of those.
bool CatalogLookup::IsKeptForFailingUsers(const AssetRecord& asset) {
  if (asset.type != AssetType::kTexture || asset.is_main) return false;
  const Exports exports = world_.links.Find(asset.source).value_or(LinkRecord{}).exports;
  if (exports.textures.empty()) return false;
  output_.mentions.insert({SourceTopic(asset.source), UsersTopic(asset.source)});
  const std::optional<SourceRecord> image = world_.sources.Find(asset.source);
  bool is_main_taken = image && Settings::Unpack(image->settings).usage.has_value();
  for (const auto& [usage, path] : exports.textures) {
    const bool is_used = world_.links.HasUserThatDoesNotFail(asset.source, usage);
    if (path == asset.path) return !is_used || !is_main_taken;
    is_main_taken |= is_used;
  }
  return false;
}

Target CatalogLookup::Search(const std::string& reference, ChosenBy chosen_by) {
  std::optional<AssetRecord> asset;
  if (const std::optional<Guid> guid = Guid::Parse(reference)) {
    output_.mentions.insert(GuidTopic(*guid));
    asset = world_.root.Find(*guid);
    // The version that is being replaced may have had another GUID.
    if (asset && asset->path == self_.name && asset->guid != self_.identity.guid) asset.reset();
  } else {
    const AssetKey key =
        AssetKey::Parse(reference).value_or(AssetKey::Of(VirtualPath::Trusted(ToNfc(reference))));
    output_.mentions.insert(AssetTopic(key));
    asset = world_.root.Find(key);
  }
  Target target;
  if (asset) output_.mentions.insert(AssetTopic(asset->key));
  if (asset && !asset->orphan && !IsAuthoredStandIn(world_.sources, *asset) &&
      (chosen_by == ChosenBy::kUsage || !IsKeptForFailingUsers(*asset)))
    target = {asset->stale ? Target::State::kMissing : Target::State::kFound,
              AssetHandle{asset->key, asset->type}, asset->path.str(), asset->source};
  if (target.state == Target::State::kFound) return target;
  if (const std::optional<SourceRecord> owner = OwnerOf(reference)) {
    wanted_.insert(target.source = owner->path);
    if (world_.links.Find(owner->path).value_or(LinkRecord{}).failed)
      target.state = Target::State::kFailing;
  }
  return target;
}

Target CatalogLookup::Find(const std::string& reference) {
  const auto [entry, is_new] = targets_.try_emplace(reference);
  if (is_new) entry->second = Search(reference, ChosenBy::kAuthor);
  return entry->second;
}

Target CatalogLookup::FindTexture(const std::string& reference, std::optional<TextureUsage> told,
                                  float alpha_cutoff) {
  Target main = Find(reference);
  const std::optional<SourceRecord> image = MainOwnerOf(reference);
  const Importer* importer = image ? ImporterNamed(image->importer) : nullptr;
  if (importer == nullptr || importer->makes != Importer::Makes::kTexture) return main;
  const TextureUsage usage =
      told.value_or(Settings::Unpack(image->settings).usage.value_or(GuessUsage(image->path)));
  uses_.insert({image->path, usage,
                usage == TextureUsage::kColor ? AlphaThreshold(alpha_cutoff) : uint8_t{0}});
  const Exports exports = world_.links.Find(image->path).value_or(LinkRecord{}).exports;
  const auto found = exports.textures.find(usage);
  if (found == exports.textures.end()) wanted_.insert(image->path);
  return found == exports.textures.end() || main.state != Target::State::kFound
             ? main
             : Search(found->second.str(), ChosenBy::kUsage);
}

absl::StatusOr<AuthoredFile> CatalogLookup::Read(const SourceRecord& source) {
  absl::StatusOr<std::string> bytes = ReadDocumentFile(world_.project.Absolute(source.path));
  output_.inputs[source.path] = bytes.ok() ? HashBytes(*bytes) : source.hash;
  RETURN_IF_ERROR(bytes.status());
  return AuthoredFile{source.path, source.identity.guid, *std::move(bytes)};
}

std::optional<AuthoredFile> CatalogLookup::ReadAuthored(const std::string& reference,
                                                        DocumentKind kind) {
  const std::optional<SourceRecord> source = MainOwnerOf(reference);
  const Importer* importer = source ? ImporterNamed(source->importer) : nullptr;
  if (importer == nullptr || DocumentKindOf(*importer) != kind || HasErrors(source->diagnostics()))
    return std::nullopt;
  absl::StatusOr<AuthoredFile> file = Read(*source);
  output_.retry |= !file.ok();
  return file.ok() ? std::optional(*std::move(file)) : std::nullopt;
}

std::vector<AssetHandle> CatalogLookup::MaterialsOf(const Target& mesh) {
  const auto [entry, is_new] = materials_.try_emplace(mesh.path);
  if (!is_new) return entry->second;
  const std::string source = world_.root.Find(KeyOf(mesh)).value_or(AssetRecord{}).source;
  output_.mentions.insert(SourceTopic(source));
  entry->second =
      world_.links.Find(source).value_or(LinkRecord{}).exports.mesh_materials[KeyOf(mesh)];
  for (AssetHandle& material : entry->second) {
    const std::optional<AssetHandle> now = Find(material.key.ToString()).handle;
    material = now && IsMaterial(now->type) ? *now : StandIn(AssetType::kMaterialTemplate);
  }
  return entry->second;
}

std::string CatalogLookup::DescriptorOf(const AssetKey& key) {
  output_.mentions.insert(ContentTopic(key));
  const std::optional<AssetRecord> asset = world_.root.Find(key);
  return asset ? world_.root.Descriptor(*asset).value_or("") : "";
}

Material CatalogLookup::ReadMaterial(const Target& material) {
  return DecodeMaterial(DescriptorOf(KeyOf(material))).value_or(Material{});
}

Scene CatalogLookup::ReadModel(const Target& model) {
  const absl::StatusOr<Model> nodes = DecodeModel(DescriptorOf(KeyOf(model)));
  absl::StatusOr<ModelNodes> companion =
      DecodeModelNodes(DescriptorOf(AssetKey::Of(CompanionPath(VirtualPath::Trusted(model.path)))));
  if (!nodes.ok() || !companion.ok() || companion->nodes.size() != nodes->nodes.size()) return {};
  return JoinModel(*nodes, *std::move(companion),
                   AddedNodeGuid(world_.root.Find(KeyOf(model)).value_or(AssetRecord{}).guid, 0));
}

std::vector<std::string> CatalogLookup::WayBackFrom(const Target& target) {
  struct Step {
    AssetKey key;
    size_t from = 0;
    std::string path;
  };
  std::vector<Step> steps = {{KeyOf(target)}};
  std::set<AssetKey> seen = {steps[0].key};
  for (size_t at = 0; at < steps.size(); ++at) {
    if (no_way_back_.contains(steps[at].key)) continue;
    output_.mentions.insert({AssetTopic(steps[at].key), NeedsTopic(steps[at].key)});
    const std::optional<AssetRecord> asset = world_.root.Find(steps[at].key);
    if (!asset || asset->stale) continue;
    steps[at].path = asset->path.str();
    if (asset->path == self_.name ||
        (asset->source == self_.path && asset->type == AssetType::kModelNodes)) {
      std::vector<std::string> way = {steps[at].path};
      for (size_t back = at; back != 0;)
        way.insert(way.begin(), steps[back = steps[back].from].path);
      return way;
    }
    for (const AssetKey& key : StrongNeeds(world_.root, *asset)) {
      if (seen.insert(key).second) steps.push_back({key, at});
    }
  }
  no_way_back_.merge(seen);
  return {};
}

AssetHandle CatalogLookup::StandIn(AssetType type) {
  const bool is_texture = type == AssetType::kTexture;
  const std::string name = is_texture ? kMissingTextureName : kMissingMaterialName;
  LinkedAsset asset{PartPath(self_.name, name), DerivedGuid(self_.identity.guid, name)};
  const AssetHandle handle{AssetKey::Of(asset.path), type};
  if (!stand_ins_.insert(type).second) return handle;
  const ResourceRow& row = RowZero(ResourceKind::kTexture).row;
  asset.descriptor = is_texture ? EncodeTexture(DescribeTexture(row, 0, TextureUsage::kColor))
                                : EncodeMaterial(DefaultMaterial());
  if (is_texture) asset.payloads = {{.payload = {row}}};
  output_.delta.assets.push_back(std::move(asset));
  return handle;
}

}  // namespace content
