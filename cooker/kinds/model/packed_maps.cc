#include "cooker/kinds/model/packed_maps.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/path.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/importers/composite/composite_texture.h"
#include "cooker/kinds/composite/image_inputs.h"
#include "cooker/kinds/image/image_kind.h"
#include "cooker/kinds/image/texture_settings.h"
#include "cooker/kinds/model/find_image.h"
#include "format/descriptor.h"
#include "format/material.h"

namespace content {
namespace {

struct MapChannel {
  std::string_view map;
  size_t to;
  uint8_t from;
  bool invert = false;
};

// For each channel, the first that a material has counts.
constexpr MapChannel kMapChannels[] = {
    {"metallicRoughnessTexture", 1, 1}, {"metallicRoughnessTexture", 2, 2},
    {"roughnessTexture", 1, 0},         {"glossinessTexture", 1, 0, true},
    {"metallicTexture", 2, 0},          {"occlusionTexture", 0, 0}};

bool AreLaidAlike(const MaterialTexture& a, const MaterialTexture& b) {
  return a.uv_set == b.uv_set && a.transform == b.transform;
}

class MapPacker {
 public:
  MapPacker(LinkContext& link, JobResult& result) : link_(link), result_(result), inputs_(link) {}

  std::vector<PackedMap> Run() && {
    std::set<size_t> used;
    for (Product& product : result_.products) {
      absl::StatusOr<Material> material = DecodeMaterial(product.descriptor);
      if (!material.ok()) continue;
      if (Pack(product.part.name, *material)) product.descriptor = EncodeMaterial(*material);
      for (const MaterialTexture& binding : material->textures)
        used.insert(ImageOf(*material, binding));
    }
    for (size_t i = 0; i < result_.images.size(); ++i)
      result_.images[i].is_spare |= !used.contains(i);
    return std::move(maps_);
  }

 private:
  static size_t ImageOf(const Material& material, const MaterialTexture& binding) {
    return Symbol::FromKey(material.references.handles[binding.texture].key).index;
  }

  // What is missing has been reported, and stays as it is.
  std::optional<NamedImage> InputOf(size_t image) {
    const ImageUse& use = result_.images.at(result_.images.at(image).fallback.value_or(image));
    if (use.path.empty())
      return NamedImage{BlobInput(result_.embedded[use.embedded]), WithoutExtension(use.part.name)};
    const std::optional<std::string> path = FindImage(link_, use.path);
    const std::optional<SourceSummary> source = path ? link_.FindSource(*path) : std::nullopt;
    Problems said_by_the_image;
    return source ? inputs_.Find({source->name.str()}, said_by_the_image) : std::nullopt;
  }

  bool Pack(const std::string& part, Material& material) {
    TextureRecipe recipe{
        .channels = {{{.constant = 1}, {.constant = 1}, {.constant = 1}, {.constant = 1}}}};
    std::set<std::string> taken;
    std::map<size_t, uint32_t> positions;
    const MaterialTexture* first = nullptr;
    for (const MapChannel& channel : kMapChannels) {
      const MaterialTexture* binding = material.FindTexture(channel.map);
      if (binding == nullptr || recipe.channels[channel.to].image ||
          (first == nullptr && channel.to == 0))
        continue;
      if (first == nullptr) first = binding;
      if (!AreLaidAlike(*first, *binding)) {
        link_.Report({Severity::kNote, "setting-not-applied", "",
                      Cat("pack_maps leaves the ", channel.map, " of ", WithoutExtension(part),
                          " apart, since it has other UVs")});
        continue;
      }
      const auto [position, is_new] =
          positions.try_emplace(ImageOf(material, *binding), positions.size());
      recipe.channels[channel.to] = {position->second, channel.from, channel.invert};
      taken.emplace(channel.map);
    }
    if (taken.empty() || (positions.size() == 1 && taken.contains("metallicRoughnessTexture")))
      return false;
    recipe.images.resize(positions.size());
    for (const auto& [image, position] : positions) {
      std::optional<NamedImage> input = InputOf(image);
      if (!input) return false;
      recipe.images[position] = *std::move(input);
    }
    Rebind(material, taken, *first, ImageFor(part, Serialize(recipe)));
    return true;
  }

  uint32_t ImageFor(const std::string& material, const std::string& recipe) {
    const auto [entry, is_new] = by_recipe_.try_emplace(recipe, result_.images.size());
    if (!is_new) return entry->second;
    std::string name = WithoutExtension(material) + ".orm.tex";
    while (std::any_of(result_.images.begin(), result_.images.end(), [&](const ImageUse& use) {
      return FoldCase(use.part.name) == FoldCase(name);
    }))
      name = WithoutExtension(name) + "_.tex";
    result_.images.push_back({.path = name, .is_spare = true});
    maps_.push_back(
        {entry->second, material, name,
         inputs_.Import(*link_.kinds().Named(kTextureKind),
                        TextureJobSettings(link_.settings(), TextureUsage::kLinear, 0), recipe)});
    return entry->second;
  }

  static void Rebind(Material& material, const std::set<std::string>& taken, MaterialTexture packed,
                     uint32_t image) {
    std::vector<AssetHandle> old = std::exchange(material.references.handles, {});
    packed.name = "metallicRoughnessTexture";
    packed.texture = old.size();
    old.push_back({Symbol{Symbol::Kind::kImage, image}.ToKey(), AssetType::kTexture});
    std::erase_if(material.textures,
                  [&](const MaterialTexture& binding) { return taken.contains(binding.name); });
    material.textures.push_back(packed);
    if (taken.contains("occlusionTexture"))
      material.textures.emplace_back(packed).name = "occlusionTexture";
    std::vector<AssetHandle>& handles = material.references.handles;
    for (MaterialTexture& binding : material.textures) {
      const AssetHandle handle = old[binding.texture];
      binding.texture = std::find(handles.begin(), handles.end(), handle) - handles.begin();
      if (binding.texture == handles.size()) handles.push_back(handle);
    }
    for (MaterialParameter& parameter : material.parameters) {
      if (parameter.name == "roughnessFactor" && taken.contains("glossinessTexture"))
        parameter.numbers = {1};
    }
  }

  LinkContext& link_;
  JobResult& result_;
  ImageInputs inputs_;
  std::map<std::string, uint32_t> by_recipe_;
  std::vector<PackedMap> maps_;
};

}  // namespace

std::vector<PackedMap> PackMaps(LinkContext& link, JobResult& result) {
  return MapPacker(link, result).Run();
}

void AddPackedMaps(LinkContext& link, const std::vector<PackedMap>& maps,
                   std::vector<std::optional<VirtualPath>>& textures) {
  for (const PackedMap& map : maps) {
    const std::string subject = Cat("the packed map of ", WithoutExtension(map.material));
    if (!link.Succeeded(*map.outcome, Cat("for ", subject, ": "))) continue;
    const JobResult& result = map.outcome->result;
    ReportTextureFindings(link, link.settings(), result, "an image in " + subject);
    const VirtualPath path = PartPath(link.source().name, map.name);
    link.Add(path, DerivedGuid(link.source().identity.parts.at(map.material), "orm"),
             result.products[0].descriptor, result);
    textures[map.image] = path;
  }
}

}  // namespace content
