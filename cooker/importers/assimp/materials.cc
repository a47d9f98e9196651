#include "cooker/importers/assimp/materials.h"

#include <assimp/scene.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "base/archive.h"
#include "cooker/importers/assimp/nodes.h"

namespace content::assimp {
namespace {

std::optional<float> Number(const aiMaterial& material, const char* key) {
  float value = 0;
  return material.Get(key, 0, 0, value) == AI_SUCCESS && std::isfinite(value) ? std::optional(value)
                                                                              : std::nullopt;
}

std::optional<std::array<float, 3>> ColorOf(const aiMaterial& material, const char* key) {
  aiColor4D value;
  if (material.Get(key, 0, 0, value) != AI_SUCCESS) return std::nullopt;
  return std::array{value.r, value.g, value.b};
}

std::optional<SurfaceMap> ReadMap(const aiMaterial& material, aiTextureType type) {
  aiString path;
  if (material.Get("$tex.file", type, 0, path) != AI_SUCCESS || path.length == 0)
    return std::nullopt;
  SurfaceMap map{path.C_Str()};
  const auto whole = [&](const char* key) {
    int value = 0;
    material.Get(key, type, 0, value);
    return value;
  };
  const auto wrap = [](int mode) {
    if (mode == aiTextureMapMode_Mirror) return Wrap::kMirror;
    return mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal ? Wrap::kClamp
                                                                            : Wrap::kRepeat;
  };
  map.binding.uv_set = std::clamp(whole("$tex.uvwsrc"), 0, AI_MAX_NUMBER_OF_TEXTURECOORDS - 1);
  map.binding.sampler = {wrap(whole("$tex.mapmodeu")), wrap(whole("$tex.mapmodev"))};
  if (aiUVTransform uv; material.Get("$tex.uvtrafo", type, 0, uv) == AI_SUCCESS)
    map.Place({uv.mTranslation.x, uv.mTranslation.y}, {uv.mScaling.x, uv.mScaling.y});
  return map;
}

Surface ReadSurface(const aiMaterial& material, const Loaded& loaded) {
  constexpr std::pair<const char*, aiTextureType> kMaps[] = {
      {"baseColorTexture", aiTextureType_BASE_COLOR},
      {"baseColorTexture", aiTextureType_DIFFUSE},
      {"normalTexture", aiTextureType_NORMALS},
      {"normalTexture", aiTextureType_NORMAL_CAMERA},
      {"emissiveTexture", aiTextureType_EMISSION_COLOR},
      {"emissiveTexture", aiTextureType_EMISSIVE},
      {"occlusionTexture", aiTextureType_AMBIENT_OCCLUSION},
      {"occlusionTexture", aiTextureType_LIGHTMAP},
      {"metallicTexture", aiTextureType_METALNESS},
      {"roughnessTexture", aiTextureType_DIFFUSE_ROUGHNESS},
      {"glossinessTexture", aiTextureType_SHININESS},
      {"reflectionTexture", aiTextureType_REFLECTION},
      {"opacityTexture", aiTextureType_OPACITY},
      {"specularTexture", aiTextureType_SPECULAR},
      {"ambientTexture", aiTextureType_AMBIENT},
      {"displacementTexture", aiTextureType_DISPLACEMENT},
      {"bumpTexture", aiTextureType_HEIGHT}};
  Surface surface{std::string(GivenName(material.GetName()))};
  for (const auto& [name, type] : kMaps) {
    if (std::optional<SurfaceMap> map = ReadMap(material, type))
      surface.maps.emplace(name, *std::move(map));
  }
  surface.color = ColorOf(material, "$clr.base")
                      .value_or(ColorOf(material, "$clr.diffuse").value_or(surface.color));
  surface.emission = ColorOf(material, "$clr.emissive").value_or(surface.emission);
  surface.opacity = Number(material, "$mat.opacity").value_or(1);
  // COLLADA's exporters disagree on whether 0 is opaque, and nobody means a material to be unseen.
  if (surface.opacity == 0 && loaded.extension == ".dae") surface.opacity = 1;
  surface.metallic = Number(material, "$mat.metallicFactor").value_or(0);
  surface.roughness =
      Number(material, "$mat.roughnessFactor")
          .value_or(RoughnessOfPhong(Number(material, "$mat.shininess").value_or(0)));
  surface.double_sided = Number(material, "$mat.twosided").value_or(0) != 0;
  return surface;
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

std::optional<uint32_t> MaterialReader::Add(uint32_t number) {
  const auto [entry, is_new] = materials_.try_emplace(number);
  if (!is_new || number >= loaded_.scene->mNumMaterials) return entry->second;
  Surface surface = ReadSurface(*loaded_.scene->mMaterials[number], loaded_);
  for (auto& [name, map] : surface.maps) FindImage(map);
  return entry->second = surfaces_.Add(std::move(surface));
}

void MaterialReader::FindImage(SurfaceMap& map) {
  const aiTexture* texture = FindEmbedded(*loaded_.scene, map.path);
  if (texture != nullptr && texture->pcData != nullptr && texture->mWidth != 0) {
    const std::string name = texture->mFilename.C_Str();
    const auto [entry, is_new] = embedded_.try_emplace(name.empty() ? map.path : name);
    if (is_new) entry->second = Bytes(FileOf(*texture));
    map.embedded = entry->second;
    map.path = name;
  }
  if (map.path.size() > 2 && map.path.starts_with('"') && map.path.ends_with('"'))
    map.path = map.path.substr(1, map.path.size() - 2);
}

}  // namespace content::assimp
