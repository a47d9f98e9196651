#include "cooker/importers/to_gltf/surface.h"

#include <algorithm>
#include <cmath>

#include "base/path.h"
#include "base/text.h"

namespace content {
namespace {

float Unit(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

std::string StemOf(const std::string& path) {
  return WithoutExtension(path.substr(path.find_last_of("/\\") + 1));
}

TextureUsage UsageOf(std::string_view name) {
  if (name == "normalTexture") return TextureUsage::kNormal;
  const bool is_color = name == "baseColorTexture" || name == "emissiveTexture" ||
                        name == "specularTexture" || name == "ambientTexture" ||
                        name == "reflectionTexture";
  return is_color ? TextureUsage::kColor : TextureUsage::kLinear;
}

bool ShareImage(const Surface& surface, const char* a, const char* b) {
  const auto& maps = surface.maps;
  return maps.contains(a) && maps.contains(b) && maps.at(a).path == maps.at(b).path &&
         maps.at(a).embedded.view().data() == maps.at(b).embedded.view().data();
}

void LetMapsReplaceValues(Surface& surface) {
  auto& maps = surface.maps;
  const auto rename = [&](const char* from, const char* to) {
    maps[to] = std::move(maps.extract(from).mapped());
  };
  // MTL has no agreed word for a normal map, so exporters call it a bump map.
  if (maps.contains("bumpTexture") && !maps.contains("normalTexture") &&
      (surface.bump_is_normal_map || IsNamedAsNormalMap(maps["bumpTexture"].path)))
    rename("bumpTexture", "normalTexture");
  if (maps.contains("baseColorTexture")) surface.color = {1, 1, 1};
  if (maps.contains("opacityTexture")) surface.opacity = 1;
  if (maps.contains("metallicTexture")) surface.metallic = 1;
  if (maps.contains("roughnessTexture")) surface.roughness = 1;
  if (maps.contains("emissiveTexture")) surface.emission.fill(maps["emissiveTexture"].strength);
  if (ShareImage(surface, "metallicTexture", "roughnessTexture")) {
    rename("metallicTexture", "metallicRoughnessTexture");
    maps.erase("roughnessTexture");
  }
}

Material ValuesOf(const Surface& surface) {
  Material material{.shader = "gltf.pbr"};
  const auto add = [&](const std::string& name, std::vector<float> numbers) {
    std::transform(numbers.begin(), numbers.end(), numbers.begin(), Unit);
    material.parameters.push_back({.name = name, .numbers = std::move(numbers)});
  };
  const auto extend = [&](const char* extension, const char* name, float value) {
    material.parameters.push_back({extension, ParameterType::kBool, {1}});
    material.parameters.push_back({.name = Cat(extension, ".", name), .numbers = {value}});
  };
  const auto& [red, green, blue] = surface.emission;
  const float strength = std::min(std::max({1.0F, red, green, blue}), 1e6F);
  add("baseColorFactor", {surface.color[0], surface.color[1], surface.color[2], surface.opacity});
  add("metallicFactor", {surface.metallic});
  add("roughnessFactor", {surface.roughness});
  add("emissiveFactor", {red / strength, green / strength, blue / strength});
  if (strength > 1) extend("KHR_materials_emissive_strength", "emissiveStrength", strength);
  if (surface.transmission > 0)
    extend("KHR_materials_transmission", "transmissionFactor", Unit(surface.transmission));
  if (const auto map = surface.maps.find("normalTexture"); map != surface.maps.end())
    material.parameters.push_back(
        {.name = "normalTexture.scale", .numbers = {map->second.strength}});
  if (const auto map = surface.maps.find("occlusionTexture"); map != surface.maps.end())
    add("occlusionTexture.strength", {map->second.strength});

  if (surface.opacity < 1 || surface.maps.contains("opacityTexture"))
    material.alpha_mode = AlphaMode::kBlend;
  if (surface.alpha_cutoff) {
    material.alpha_mode = AlphaMode::kMask;
    material.alpha_cutoff = Unit(*surface.alpha_cutoff);
  }
  material.double_sided = surface.double_sided;
  return material;
}

}  // namespace

void SurfaceMap::Place(std::array<float, 2> offset, std::array<float, 2> scale) {
  if (std::isfinite(std::abs(offset[0]) + std::abs(offset[1]) + std::abs(scale[0]) +
                    std::abs(scale[1])))
    binding.transform = {.offset = {offset[0], 1 - scale[1] - offset[1]}, .scale = scale};
}

bool IsNamedAsNormalMap(const std::string& path) {
  const std::string stem = AsciiLower(StemOf(path));
  return stem.find("normal") != std::string::npos || stem.ends_with("_n") ||
         stem.ends_with("nrm") || stem.ends_with("_norm") || stem.ends_with("_ddn");
}

// glTF squares roughness to get the distribution's width.
float RoughnessOfPhong(float exponent) {
  return std::sqrt(std::sqrt(2 / (std::max(exponent, 0.0F) + 2)));
}

SurfaceList::SurfaceList(SourceModel& model) : model_(model) {
  model.default_material = ValuesOf({});
}

std::optional<uint32_t> SurfaceList::Add(Surface surface) {
  const auto& [red, green, blue] = surface.color;
  if (surface.name.empty() && surface.maps.empty() && red == green && green == blue)
    return std::nullopt;
  LetMapsReplaceValues(surface);
  SourceMaterial material{surface.name, ValuesOf(surface)};
  // That only says to use the colour's own alpha.
  if (ShareImage(surface, "opacityTexture", "baseColorTexture"))
    surface.maps.erase("opacityTexture");
  for (auto& [name, map] : surface.maps) {
    map.binding.name = name;
    material.textures.push_back({map.binding, AddImage(map), UsageOf(name)});
  }
  model_.materials.push_back(std::move(material));
  return model_.materials.size() - 1;
}

uint32_t SurfaceList::AddImage(const SurfaceMap& map) {
  const auto [entry, is_new] =
      images_.try_emplace({map.path, map.embedded.view().data()}, model_.images.size());
  if (is_new)
    model_.images.push_back(
        {StemOf(map.path), map.embedded.size() > 0 ? "" : map.path, map.embedded});
  return entry->second;
}

}  // namespace content
