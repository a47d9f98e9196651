#include "format/material.h"

#include <algorithm>

#include "base/status.h"
#include "format/framed.h"

namespace content {
namespace {

bool IsWellFormed(const MaterialParameter& parameter) {
  const size_t count = parameter.numbers.size();
  if (parameter.type == ParameterType::kText || parameter.type == ParameterType::kAsset)
    return count == 0;
  if (parameter.type == ParameterType::kBool) return count == 1;
  return parameter.type <= ParameterType::kInteger && count >= 1 && count <= 16;
}

bool IsWellFormed(const Sampler& sampler) {
  return std::max(sampler.wrap_u, sampler.wrap_v) <= Wrap::kMirror &&
         std::max(sampler.magnify, sampler.minify) <= Filter::kNearest &&
         sampler.mip <= Filter::kNone;
}

template <class T>
const T* FindNamed(const std::vector<T>& items, std::string_view name) {
  const auto found =
      std::find_if(items.begin(), items.end(), [&](const T& item) { return item.name == name; });
  return found == items.end() ? nullptr : &*found;
}

absl::Status Refuse(std::string_view name, std::string_view rule) {
  return ContentError("material-fields", Cat("\"", Printable(name), "\" ", rule));
}

}  // namespace

const MaterialParameter* Material::FindParameter(std::string_view name) const {
  return FindNamed(parameters, name);
}
const MaterialTexture* Material::FindTexture(std::string_view name) const {
  return FindNamed(textures, name);
}

std::string EncodeMaterial(const Material& material) {
  return EncodeFramed(
      material.is_instance ? AssetType::kMaterialInstance : AssetType::kMaterialTemplate, material);
}

absl::StatusOr<Material> DecodeMaterial(std::string_view bytes) {
  ASSIGN_OR_RETURN(const Blob blob, DecodeBlob(bytes));
  ASSIGN_OR_RETURN(Material material,
                   DecodeFramed<Material>(
                       IsMaterial(blob.type) ? blob.type : AssetType::kMaterialTemplate, bytes));
  material.is_instance = blob.type == AssetType::kMaterialInstance;
  const std::vector<AssetHandle>& handles = material.references.handles;
  if (material.is_instance && (handles.empty() || !IsMaterial(handles[0].type)))
    return ContentError("material-fields", "an instance's first handle is not its parent material");
  if (material.alpha_mode > AlphaMode::kBlend)
    return ContentError("material-fields", "the alpha mode is unknown");
  for (const MaterialParameter& parameter : material.parameters) {
    if (!IsWellFormed(parameter))
      return Refuse(parameter.name,
                    "has an unknown type, or the wrong count of numbers for its type");
  }
  for (const MaterialTexture& texture : material.textures) {
    if (!NamesHandle(material.references, texture.texture, AssetType::kTexture))
      return Refuse(texture.name, "names no texture handle");
    if (!IsWellFormed(texture.sampler))
      return Refuse(texture.name, "has an unknown wrap or filter");
  }
  return material;
}

}  // namespace content
