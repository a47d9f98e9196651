#include "cooker/importers/mesh/material_parts.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/archive.h"
#include "base/path.h"
#include "base/text.h"

namespace content {
namespace {

// For each image and usage, a position in ImportResult::images. Ordered by precedence of usage.
using ImageUses = std::map<std::pair<uint32_t, TextureUsage>, uint32_t>;

// Exporters often name an embedded image after the file that it came from.
std::string ImageStem(const std::string& name) {
  const std::string extension = AsciiLower(Extension(name));
  for (const std::string_view known :
       {".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".psd", ".ktx2", ".dds"}) {
    if (extension == known) return name.substr(0, name.size() - known.size());
  }
  return name;
}

void AddExternalImages(const SourceModel& model, ImageUses& uses, ImportResult& result) {
  std::map<std::pair<std::string_view, TextureUsage>, uint32_t> added;
  for (auto& [use, position] : uses) {
    const std::string& path = model.images[use.first].path;
    if (path.empty()) continue;
    const auto [entry, is_new] = added.try_emplace({path, use.second}, result.images.size());
    if (is_new) result.images.push_back({.usage = use.second, .path = path});
    position = entry->second;
  }
}

void AddEmbeddedImages(const SourceModel& model, ImageUses& uses, Draft& draft) {
  std::vector<uint32_t> images;
  std::vector<WantedName> wanted;
  for (const auto& [use, position] : uses) {
    const SourceImageFile& file = model.images[use.first];
    if (!file.path.empty() || (!images.empty() && images.back() == use.first)) continue;
    images.push_back(use.first);
    wanted.push_back({ImageStem(file.name), Cat("Image", use.first), ".tex"});
  }
  const std::vector<PartName> names = draft.names.Claim(wanted);

  ImportResult& result = draft.result;
  std::map<Hash128, uint32_t> stored;
  for (size_t i = 0; i < images.size(); ++i) {
    const std::string_view bytes = model.images[images[i]].embedded.view();
    const auto [file, is_new] =
        stored.try_emplace(draft.contents.images[images[i]], result.embedded.size());
    if (is_new) result.embedded.emplace_back(bytes);
    const auto first = uses.lower_bound({images[i], TextureUsage::kColor});
    for (auto use = first; use != uses.end() && use->first.first == images[i]; ++use) {
      const TextureUsage usage = use->first.second;
      const PartName name =
          use == first
              ? names[i]
              : draft.names.Claim({{names[i].stem, "", Cat(".", UsageName(usage), ".tex")}})[0];
      use->second = result.images.size();
      result.images.push_back({.usage = usage,
                               .part = {name.file, HashBytes(Serialize(file->first, usage)),
                                        name.positional || names[i].positional},
                               .embedded = file->second});
    }
  }
}

Product MaterialProduct(const SourceMaterial& source, const PartName& name, const Hash128& content,
                        const ImageUses& uses) {
  Material material = source.values;
  std::vector<AssetHandle>& handles = material.references.handles;

  for (const SourceTexture& texture : source.textures) {
    const uint32_t use = uses.at({texture.image, texture.usage});
    const AssetHandle handle{Symbol{Symbol::Kind::kImage, use}.ToKey(), AssetType::kTexture};
    MaterialTexture& binding = material.textures.emplace_back(texture.binding);
    binding.texture = std::find(handles.begin(), handles.end(), handle) - handles.begin();
    if (binding.texture == handles.size()) handles.push_back(handle);
  }
  return {.part = {name.file, content, name.positional}, .descriptor = EncodeMaterial(material)};
}

// The texture's alpha is multiplied by a factor before the material tests it.
void RaiseAlphaThreshold(const SourceMaterial& material, const ImageUses& uses,
                         ImportResult& result) {
  constexpr std::pair<std::string_view, std::string_view> kBaseColors[] = {
      {"baseColorTexture", "baseColorFactor"},
      {"KHR_materials_pbrSpecularGlossiness.diffuseTexture",
       "KHR_materials_pbrSpecularGlossiness.diffuseFactor"}};
  if (material.values.alpha_mode == AlphaMode::kOpaque) return;
  for (const SourceTexture& texture : material.textures) {
    for (const auto& [texture_name, factor_name] : kBaseColors) {
      if (texture.binding.name != texture_name) continue;
      const MaterialParameter* factor = material.values.FindParameter(factor_name);
      const float alpha = factor != nullptr && factor->numbers.size() == 4 ? factor->numbers[3] : 1;
      // With a factor of zero nothing passes, whatever the image holds.
      const bool is_tested = material.values.alpha_mode == AlphaMode::kMask && alpha > 0;
      uint8_t& threshold = result.images[uses.at({texture.image, texture.usage})].alpha_threshold;
      threshold =
          std::max(threshold, is_tested ? AlphaThreshold(material.values.alpha_cutoff / alpha)
                                        : kBlendedAlpha);
    }
  }
}

void NoteFallbacks(const SourceModel& model, const ImageUses& uses, std::vector<ImageUse>& images) {
  for (ImageUse& use : images) use.is_spare = true;
  for (const SourceMaterial& material : model.materials) {
    for (const SourceTexture& texture : material.textures) {
      ImageUse& use = images[uses.at({texture.image, texture.usage})];
      use.is_spare = false;
      if (!texture.fallback) continue;
      use.fallback = uses.at({*texture.fallback, texture.usage});
      uint8_t& threshold = images[*use.fallback].alpha_threshold;
      threshold = std::max(threshold, use.alpha_threshold);
    }
  }
}

void ReportIfUnseen(const SourceMaterial& material, const PartName& name,
                    Diagnostics& diagnostics) {
  const Material& values = material.values;
  const MaterialParameter* color = values.FindParameter("baseColorFactor");
  if (color == nullptr || color->numbers.size() != 4 || values.alpha_mode == AlphaMode::kOpaque)
    return;
  const float alpha = color->numbers[3];
  if (values.alpha_mode == AlphaMode::kMask ? alpha >= values.alpha_cutoff : alpha > 0) return;
  diagnostics.push_back({Severity::kNote, "invisible-material", "",
                         Cat("the material ", name.stem, " cannot be seen, since its opacity is ",
                             alpha, "; raise that, unless it is meant")});
}

bool NeedsDefaultMaterial(const SourceModel& model) {
  return std::any_of(model.meshes.begin(), model.meshes.end(), [](const SourceMesh& mesh) {
    return std::any_of(mesh.primitives.begin(), mesh.primitives.end(),
                       [](const SourcePrimitive& primitive) { return !primitive.material; });
  });
}

}  // namespace

std::vector<AssetHandle> AddMaterialParts(const SourceModel& model, Draft& draft) {
  ImageUses uses;
  for (const SourceMaterial& material : model.materials) {
    for (const SourceTexture& texture : material.textures) {
      uses.try_emplace({texture.image, texture.usage});
      if (texture.fallback) uses.try_emplace({*texture.fallback, texture.usage});
    }
  }
  AddExternalImages(model, uses, draft.result);
  AddEmbeddedImages(model, uses, draft);
  for (const SourceMaterial& material : model.materials)
    RaiseAlphaThreshold(material, uses, draft.result);
  NoteFallbacks(model, uses, draft.result.images);

  std::vector<AssetHandle> handles;
  const auto add = [&](const SourceMaterial& material, const PartName& name,
                       const Hash128& content) {
    ReportIfUnseen(material, name, draft.result.diagnostics);
    handles.push_back(draft.AddPart(AssetType::kMaterialTemplate,
                                    MaterialProduct(material, name, content, uses)));
  };
  const std::vector<PartName> names = draft.names.ClaimFor(model.materials, "Material", ".mat");
  for (size_t i = 0; i < names.size(); ++i)
    add(model.materials[i], names[i], draft.contents.materials[i]);
  // Claimed last, so that it never takes the name from an artist's own "Default".
  if (NeedsDefaultMaterial(model))
    add({.values = model.default_material}, draft.names.Claim({{"Default", "", ".mat"}})[0],
        draft.contents.default_material);
  return handles;
}

}  // namespace content
