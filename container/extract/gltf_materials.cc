#include "container/extract/gltf_materials.h"

#include <utility>

#include "base/json.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "container/extract/checked_asset.h"
#include "container/extract/texture_file.h"

namespace content {
namespace {

constexpr std::string_view kExtensionPrefix = "KHR_materials_";

JsonObject SamplerOf(const Sampler& sampler) {
  // OpenGL's numbers, in the order of our enumerators.
  constexpr uint32_t kWraps[] = {10497, 33071, 33648};
  constexpr uint32_t kFiltersByMip[3][2] = {{9987, 9986}, {9985, 9984}, {9729, 9728}};
  const auto filter = [&](Filter mip, Filter texel) {
    return kFiltersByMip[static_cast<size_t>(mip)][static_cast<size_t>(texel)];
  };
  return JsonObject()
      .Integer("wrapS", kWraps[static_cast<size_t>(sampler.wrap_u)])
      .Integer("wrapT", kWraps[static_cast<size_t>(sampler.wrap_v)])
      .Integer("magFilter", filter(Filter::kNone, sampler.magnify))
      .Integer("minFilter", filter(sampler.mip, sampler.minify));
}

// The glTF extension that allows an image file of that kind, or "" if none is needed.
std::string ExtensionThatAllows(std::string_view file_extension) {
  if (file_extension == ".ktx2") return "KHR_texture_basisu";
  if (file_extension == ".dds") return "MSFT_texture_dds";
  return file_extension == ".webp" ? "EXT_texture_webp" : "";
}

std::string ValueOf(const MaterialParameter& parameter) {
  if (parameter.numbers.empty()) return QuoteJson(parameter.text);
  if (parameter.type == ParameterType::kBool) return parameter.numbers[0] != 0 ? "true" : "false";
  return parameter.numbers.size() == 1 ? JsonNumber(parameter.numbers[0])
                                       : JsonNumbers(parameter.numbers);
}

// Sorts a material's named values into the objects where glTF has them.
class MaterialLayout {
 public:
  // The object for a texture of that name, or null if glTF has no such texture.
  JsonObject* HomeOfTexture(std::string_view name) {
    if (name == "baseColorTexture" || name == "metallicRoughnessTexture") return &pbr_;
    if (name == "normalTexture" || name == "occlusionTexture" || name == "emissiveTexture")
      return &top_;
    return HomeInExtension(name);
  }

  void AddParameter(const Material& material, const MaterialParameter& parameter) {
    const std::string& name = parameter.name;
    const std::string owner = WithoutExtension(name);
    if (material.FindTexture(owner) != nullptr &&
        (name == owner + ".scale" || name == owner + ".strength"))
      return;
    if (name.starts_with(kExtensionPrefix) && owner == name) {
      if (ValueOf(parameter) == "true") extensions_.try_emplace(name);
    } else if (JsonObject* home = HomeOfParameter(parameter)) {
      home->Raw(KeyOf(name), ValueOf(parameter));
    } else {
      others_.Raw(name, ValueOf(parameter));
    }
  }

  void AddOther(std::string_view name, const JsonObject& value) { others_.Object(name, value); }

  static std::string_view KeyOf(std::string_view name) { return name.substr(name.find('.') + 1); }

  JsonObject Finish(const Material& material, GltfOutput& output) {
    JsonObject extensions;
    for (const auto& [name, values] : extensions_) {
      output.UseExtension(name);
      extensions.Raw(name, values.str());
    }
    top_.Object("pbrMetallicRoughness", pbr_).Object("extensions", extensions);
    if (material.double_sided) top_.Raw("doubleSided", "true");
    if (material.alpha_mode == AlphaMode::kBlend) top_.Text("alphaMode", "BLEND");
    if (material.alpha_mode == AlphaMode::kMask)
      top_.Text("alphaMode", "MASK").Number("alphaCutoff", material.alpha_cutoff);
    if (others_.empty()) return top_.Stored("extras", material.extras);
    return top_.Object("extras", JsonObject()
                                     .Text("shader", material.shader)
                                     .Object("parameters", others_)
                                     .Stored("extras", material.extras));
  }

 private:
  JsonObject* HomeInExtension(std::string_view name) {
    const size_t dot = name.find('.');
    if (!name.starts_with(kExtensionPrefix) || dot == std::string_view::npos) return nullptr;
    return &extensions_[std::string(name.substr(0, dot))];
  }

  JsonObject* HomeOfParameter(const MaterialParameter& parameter) {
    const std::string& name = parameter.name;
    const size_t count = parameter.type == ParameterType::kBool ? 0 : parameter.numbers.size();
    if (name == "baseColorFactor" && count == 4) return &pbr_;
    if ((name == "metallicFactor" || name == "roughnessFactor") && count == 1) return &pbr_;
    if (name == "emissiveFactor" && count == 3) return &top_;
    return HomeInExtension(name);
  }

  JsonObject top_;
  JsonObject pbr_;
  JsonObject others_;
  std::map<std::string, JsonObject> extensions_;
};

}  // namespace

std::string PartName(const Container& container, const AssetKey& key) {
  return WithoutExtension(BaseName(container.Find(key).value_or(AssetInfo{}).path.str()));
}

absl::StatusOr<uint32_t> GltfMaterials::Add(const AssetKey& key) {
  if (const auto known = materials_.find(key); known != materials_.end()) return known->second;
  ASSIGN_OR_RETURN(const auto asset, ReadChecked(container_, key, DecodeMaterial));
  const Material& material = asset.value;
  MaterialLayout layout;
  for (MaterialParameter parameter : material.parameters) {
    // Without its map, that factor would make it all metal.
    if (parameter.name == "metallicFactor" && material.FindTexture("metallicTexture") != nullptr &&
        material.FindTexture("metallicRoughnessTexture") == nullptr)
      parameter.numbers = {0};
    layout.AddParameter(material, parameter);
  }
  std::vector<std::string> unconnected;
  for (const MaterialTexture& binding : material.textures) {
    ASSIGN_OR_RETURN(const JsonObject info, AddTexture(material, binding));
    if (JsonObject* home = layout.HomeOfTexture(binding.name)) {
      home->Object(MaterialLayout::KeyOf(binding.name), info);
    } else {
      layout.AddOther(binding.name, info);
      unconnected.push_back(binding.name);
    }
  }
  if (options_.diagnostics != nullptr && !unconnected.empty())
    options_.diagnostics->push_back(
        {Severity::kNote, "unconnected-map", "",
         Cat("glTF has no place for ", Join(unconnected, ", "), " of the material ",
             PartName(container_, key),
             ", so that is named only in its extras; pack roughness into green and metalness into "
             "blue of one image, and opacity into the colour's alpha")});
  return materials_[key] = output_.Add(
             "materials", layout.Finish(material, output_).Text("name", PartName(container_, key)));
}

absl::StatusOr<JsonObject> GltfMaterials::AddTexture(const Material& material,
                                                     const MaterialTexture& binding) {
  ASSIGN_OR_RETURN(JsonObject texture, AddImage(material.references.handles[binding.texture].key));
  texture.Integer("sampler", output_.AddOnce("samplers", SamplerOf(binding.sampler)));
  JsonObject info;
  info.Integer("index", output_.AddOnce("textures", texture));
  if (binding.uv_set != 0) info.Integer("texCoord", binding.uv_set);
  for (const std::string_view key : {"scale", "strength"}) {
    if (const MaterialParameter* factor = material.FindParameter(Cat(binding.name, ".", key)))
      info.Raw(key, ValueOf(*factor));
  }
  if (binding.transform == UvTransform{}) return info;
  output_.UseExtension("KHR_texture_transform");
  return info.Object("extensions",
                     JsonObject().Object("KHR_texture_transform",
                                         JsonObject()
                                             .Numbers("offset", binding.transform.offset)
                                             .Number("rotation", binding.transform.rotation)
                                             .Numbers("scale", binding.transform.scale)));
}

absl::StatusOr<JsonObject> GltfMaterials::AddImage(const AssetKey& key) {
  if (const auto known = images_.find(key); known != images_.end()) return known->second;
  const std::string uri = options_.texture_uri ? options_.texture_uri(key) : "";
  std::string kind = AsciiLower(Extension(uri));
  JsonObject image;
  image.Text("uri", uri);
  if (uri.empty()) {
    ASSIGN_OR_RETURN(const auto texture, ReadChecked(container_, key, DecodeTexture));
    kind = ExtensionsFor(texture.value.format)[0];
    ASSIGN_OR_RETURN(const Bytes file, WriteTextureFile(texture, kind));
    image.Text("name", PartName(container_, key))
        .Text("mimeType", kind == ".dds" ? "image/vnd-ms.dds" : "image/" + kind.substr(1))
        .Integer("bufferView", output_.AddView(file.view()));
  }
  const JsonObject source = JsonObject().Integer("source", output_.AddOnce("images", image));
  const std::string extension = ExtensionThatAllows(kind);
  if (extension.empty()) return images_[key] = source;
  output_.UseExtension(extension, /*required=*/true);
  return images_[key] = JsonObject().Object("extensions", JsonObject().Object(extension, source));
}

}  // namespace content
