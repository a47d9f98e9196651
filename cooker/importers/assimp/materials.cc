#include "cooker/importers/assimp/materials.h"

#include <assimp/scene.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "base/archive.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/importers/assimp/nodes.h"

namespace content::assimp {
namespace {

using Color = std::array<float, 4>;
using Keys = std::initializer_list<const char*>;

constexpr char kShader[] = "gltf.pbr";

float Unit(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

// These give the first that the material has. "$raw." keys are FBX properties, as written.
std::optional<float> Number(const aiMaterial& material, Keys keys) {
  for (const char* key : keys) {
    if (float value = 0; material.Get(key, 0, 0, value) == AI_SUCCESS && std::isfinite(value))
      return value;
  }
  return std::nullopt;
}

std::optional<Color> ColorOf(const aiMaterial& material, Keys keys) {
  for (const char* key : keys) {
    if (aiColor4D value; material.Get(key, 0, 0, value) == AI_SUCCESS)
      return Color{value.r, value.g, value.b, value.a};
  }
  return std::nullopt;
}

struct Map {
  std::string path;
  MaterialTexture binding;
};

// `prefix` leads the keys of the map's file and placement.
std::optional<Map> ReadMap(const aiMaterial& material, const std::string& prefix, unsigned type) {
  aiString path;
  if (material.Get((prefix + "file").c_str(), type, 0, path) != AI_SUCCESS || path.length == 0)
    return std::nullopt;
  Map map{path.C_Str()};
  const auto whole = [&](const char* key) {
    int value = 0;
    material.Get((prefix + key).c_str(), type, 0, value);
    return value;
  };
  const auto wrap = [](int mode) {
    if (mode == aiTextureMapMode_Mirror) return Wrap::kMirror;
    return mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal ? Wrap::kClamp
                                                                            : Wrap::kRepeat;
  };
  map.binding.uv_set = std::clamp(whole("uvwsrc"), 0, AI_MAX_NUMBER_OF_TEXTURECOORDS - 1);
  map.binding.sampler = {wrap(whole("mapmodeu")), wrap(whole("mapmodev"))};
  aiUVTransform uv;
  if (material.Get((prefix + "uvtrafo").c_str(), type, 0, uv) == AI_SUCCESS &&
      std::isfinite(uv.mScaling.SquareLength() + uv.mTranslation.SquareLength())) {
    // V runs the other way here.
    map.binding.transform = {.offset = {uv.mTranslation.x, 1 - uv.mScaling.y - uv.mTranslation.y},
                             .scale = {uv.mScaling.x, uv.mScaling.y}};
  }
  return map;
}

std::optional<Map> FindMap(const aiMaterial& material, std::initializer_list<aiTextureType> types,
                           Keys properties) {
  for (const aiTextureType type : types) {
    if (auto map = ReadMap(material, "$tex.", type)) return map;
  }
  for (const char* property : properties) {
    if (auto map = ReadMap(material, Cat("$raw.", property, "|"), aiTextureType_UNKNOWN))
      return map;
  }
  return std::nullopt;
}

bool IsNamedAsNormalMap(const std::string& path) {
  const std::string stem = AsciiLower(WithoutExtension(path.substr(path.find_last_of("/\\") + 1)));
  return stem.find("normal") != std::string::npos || stem.ends_with("_n") ||
         stem.ends_with("nrm") || stem.ends_with("_norm") || stem.ends_with("_ddn");
}

// By the names that they get. glTF has no place for those after the first five.
std::map<std::string, Map> ReadMaps(const aiMaterial& material, const Loaded& loaded) {
  std::map<std::string, Map> maps;
  const auto find = [&](const char* name, std::initializer_list<aiTextureType> types,
                        Keys properties = {}) {
    if (auto map = FindMap(material, types, properties)) maps.emplace(name, *std::move(map));
  };
  find("baseColorTexture", {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE},
       {"3dsMax|Parameters|base_color_map", "3dsMax|main|baseColorMap"});
  find("normalTexture", {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA},
       {"3dsMax|main|normalMap"});
  find("emissiveTexture", {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE},
       {"3dsMax|Parameters|emit_color_map", "3dsMax|main|emissionMap", "Maya|emissionColor"});
  find("occlusionTexture", {aiTextureType_AMBIENT_OCCLUSION, aiTextureType_LIGHTMAP},
       {"3dsMax|main|ambientOcclusionMap"});
  find("metallicTexture", {aiTextureType_METALNESS},
       {"3dsMax|Parameters|metalness_map", "3dsMax|main|metalnessMap"});
  find("roughnessTexture", {aiTextureType_DIFFUSE_ROUGHNESS},
       {"3dsMax|Parameters|roughness_map", "3dsMax|main|roughnessMap", "Maya|specularRoughness"});
  find(loaded.from_blender ? "roughnessTexture" : "glossinessTexture", {aiTextureType_SHININESS});
  find(loaded.from_blender ? "metallicTexture" : "reflectionTexture", {aiTextureType_REFLECTION});
  find("opacityTexture", {aiTextureType_OPACITY},
       {"3dsMax|Parameters|cutout_map", "3dsMax|main|AlphaMap"});
  find("specularTexture", {aiTextureType_SPECULAR});
  find("ambientTexture", {aiTextureType_AMBIENT});
  find("displacementTexture", {aiTextureType_DISPLACEMENT}, {"3dsMax|Parameters|displacement_map"});
  find("bumpTexture", {aiTextureType_HEIGHT}, {"3dsMax|Parameters|bump_map"});

  const auto rename = [&](const char* from, const char* to) {
    auto entry = maps.extract(from);
    entry.key() = to;
    maps.insert(std::move(entry));
  };
  const auto same = [&](const char* a, const char* b) {
    return maps.contains(a) && maps.contains(b) && maps[a].path == maps[b].path;
  };
  // MTL has no agreed word for a normal map, so exporters call it a bump map.
  if (maps.contains("bumpTexture") && !maps.contains("normalTexture") &&
      (loaded.from_blender || IsNamedAsNormalMap(maps["bumpTexture"].path)))
    rename("bumpTexture", "normalTexture");
  if (same("metallicTexture", "roughnessTexture")) {
    rename("metallicTexture", "metallicRoughnessTexture");
    maps.erase("roughnessTexture");
  }
  return maps;
}

TextureUsage UsageOf(std::string_view name) {
  if (name == "normalTexture") return TextureUsage::kNormal;
  const bool is_color = name == "baseColorTexture" || name == "emissiveTexture" ||
                        name == "specularTexture" || name == "ambientTexture" ||
                        name == "reflectionTexture";
  return is_color ? TextureUsage::kColor : TextureUsage::kLinear;
}

float Roughness(const aiMaterial& material, const Loaded& loaded) {
  if (const auto roughness =
          Number(material, {"$raw.3dsMax|Parameters|roughness", "$raw.3dsMax|main|roughness",
                            "$raw.Maya|specularRoughness", "$raw.Maya|roughness"}))
    return Number(material, {"$raw.3dsMax|Parameters|roughness_inv"}).value_or(0) != 0
               ? 1 - *roughness
               : *roughness;
  // For FBX, assimp has turned the Phong exponent into this in Blender's way.
  const std::optional<float> stated = Number(material, {"$mat.roughnessFactor"});
  if (stated && (loaded.extension != ".fbx" || loaded.from_blender)) return *stated;
  const float exponent = std::max(Number(material, {"$mat.shininess"}).value_or(0), 0.0F);
  if (loaded.from_blender) return 1 - std::sqrt(exponent / 1000);
  // The Beckmann distribution with the same highlight; glTF squares roughness to get its width.
  return std::sqrt(std::sqrt(2 / (exponent + 2)));
}

float Metalness(const aiMaterial& material, const Loaded& loaded) {
  if (loaded.from_blender && loaded.extension == ".fbx")
    return Number(material, {"$mat.reflectivity"}).value_or(0);
  return Number(material, {"$raw.3dsMax|Parameters|metalness", "$raw.3dsMax|main|metalness",
                           "$raw.Maya|metalness", "$mat.metallicFactor"})
      .value_or(0);
}

float Opacity(const aiMaterial& material, const Loaded& loaded) {
  const float opacity = Number(material, {"$mat.opacity"}).value_or(1);
  // COLLADA's exporters disagree on whether 0 is opaque, and nobody means a material to be unseen.
  return opacity == 0 && loaded.extension == ".dae" ? 1 : Unit(opacity);
}

struct Factors {
  Color base = {1, 1, 1, 1};
  float metallic = 0;
  float roughness = 1;
  Color emissive{};
};

Material ValuesOf(const Factors& factors) {
  const auto& [base, metallic, roughness, emissive] = factors;
  const float strength = std::clamp(std::max({emissive[0], emissive[1], emissive[2]}), 1.0F, 1e6F);
  Material material{.shader = kShader};
  const auto add = [&](const char* name, std::vector<float> numbers) {
    std::transform(numbers.begin(), numbers.end(), numbers.begin(), Unit);
    material.parameters.push_back({.name = name, .numbers = std::move(numbers)});
  };
  add("baseColorFactor", {base.begin(), base.end()});
  add("metallicFactor", {metallic});
  add("roughnessFactor", {roughness});
  add("emissiveFactor", {emissive[0] / strength, emissive[1] / strength, emissive[2] / strength});
  if (strength > 1) {
    material.parameters.push_back({"KHR_materials_emissive_strength", ParameterType::kBool, {1}});
    material.parameters.push_back(
        {.name = "KHR_materials_emissive_strength.emissiveStrength", .numbers = {strength}});
  }
  return material;
}

// In these formats a map takes the place of its value, where in glTF they multiply.
Material ReadValues(const aiMaterial& source, const std::map<std::string, Map>& maps,
                    const Loaded& loaded) {
  Factors factors;
  if (!maps.contains("baseColorTexture"))
    factors.base = ColorOf(source, {"$raw.3dsMax|Parameters|base_color",
                                    "$raw.3dsMax|main|baseColor", "$raw.3dsMax|main|basecolor",
                                    "$raw.Maya|baseColor", "$clr.base", "$clr.diffuse"})
                       .value_or(factors.base);
  factors.base[3] = maps.contains("opacityTexture") ? 1 : Opacity(source, loaded);
  const bool is_packed = maps.contains("metallicRoughnessTexture");
  factors.metallic = is_packed ? 1 : Metalness(source, loaded);
  factors.roughness = is_packed ? 1 : Roughness(source, loaded);
  factors.emissive =
      maps.contains("emissiveTexture")
          ? Color{1, 1, 1, 1}
          : ColorOf(source, {"$raw.3dsMax|main|emissionColor", "$clr.emissive"}).value_or(Color{});
  Material material = ValuesOf(factors);
  if (factors.base[3] < 1 || maps.contains("opacityTexture"))
    material.alpha_mode = AlphaMode::kBlend;
  material.double_sided =
      Number(source, {"$raw.3dsMax|main|DoubleSided", "$mat.twosided"}).value_or(0) != 0;
  if (maps.contains("normalTexture"))
    material.parameters.push_back({.name = "normalTexture.scale", .numbers = {1}});
  if (maps.contains("occlusionTexture"))
    material.parameters.push_back({.name = "occlusionTexture.strength", .numbers = {1}});
  return material;
}

const aiTexture* FindEmbedded(const aiScene& scene, const std::string& written) {
  for (const aiTexture* texture : std::span(scene.mTextures, scene.mNumTextures)) {
    if (written == texture->mFilename.C_Str()) return texture;
  }
  return scene.GetEmbeddedTexture(written.c_str());
}

// One with no height is a file already. Any other holds texels, which become a TGA file.
std::string FileOf(const aiTexture& texture) {
  const char* data = reinterpret_cast<const char*>(texture.pcData);
  if (texture.mHeight == 0) return {data, texture.mWidth};
  constexpr uint8_t kTrueColor = 2;
  constexpr uint8_t kTopDownWithAlpha = 0x28;
  return Serialize(uint16_t{0}, kTrueColor, std::array<uint8_t, 9>{},
                   static_cast<uint16_t>(texture.mWidth), static_cast<uint16_t>(texture.mHeight),
                   uint8_t{32}, kTopDownWithAlpha) +
         std::string(data, sizeof(aiTexel) * texture.mWidth * texture.mHeight);
}

}  // namespace

MaterialReader::MaterialReader(const Loaded& loaded, SourceModel& model)
    : loaded_(loaded), model_(model) {
  model.default_material = ValuesOf({});
}

std::optional<uint32_t> MaterialReader::Add(uint32_t number) {
  const auto [entry, is_new] = materials_.try_emplace(number);
  if (!is_new || number >= loaded_.scene->mNumMaterials) return entry->second;
  const aiMaterial& source = *loaded_.scene->mMaterials[number];
  std::map<std::string, Map> maps = ReadMaps(source, loaded_);
  SourceMaterial material{std::string(GivenName(source.GetName())),
                          ReadValues(source, maps, loaded_)};
  const std::vector<float>& base = material.values.parameters[0].numbers;
  if (material.name.empty() && maps.empty() && base[0] == base[1] && base[1] == base[2])
    return std::nullopt;
  for (auto& [name, map] : maps) {
    // That only says to use the colour's own alpha.
    if (name == "opacityTexture" && maps.contains("baseColorTexture") &&
        maps["baseColorTexture"].path == map.path)
      continue;
    map.binding.name = name;
    material.textures.push_back({map.binding, AddImage(map.path), UsageOf(name)});
  }
  entry->second = model_.materials.size();
  model_.materials.push_back(std::move(material));
  return entry->second;
}

uint32_t MaterialReader::AddImage(const std::string& written) {
  const aiTexture* texture = FindEmbedded(*loaded_.scene, written);
  if (texture != nullptr && (texture->pcData == nullptr || texture->mWidth == 0)) texture = nullptr;
  std::string path = texture == nullptr ? written : texture->mFilename.C_Str();
  const auto [entry, is_new] =
      images_.try_emplace(path.empty() ? written : path, model_.images.size());
  if (!is_new) return entry->second;
  if (path.size() > 2 && path.starts_with('"') && path.ends_with('"'))
    path = path.substr(1, path.size() - 2);
  SourceImageFile& image = model_.images.emplace_back(
      SourceImageFile{.name = WithoutExtension(path.substr(path.find_last_of("/\\") + 1))});
  if (texture != nullptr) {
    image.embedded = Bytes(FileOf(*texture));
  } else {
    image.path =
        path.find(':') == std::string::npos ? JoinPath(loaded_.texture_folder, path) : path;
  }
  return entry->second;
}

}  // namespace content::assimp
