#include "cooker/importers/gltf/materials.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/gltf/uri.h"

namespace content::gltf {
namespace {

constexpr char kShader[] = "gltf.pbr";
constexpr size_t kMaxParameterNumbers = 16;

TextureUsage UsageOf(std::string_view slot) {
  if (slot == "normalTexture" || slot.ends_with("NormalTexture")) return TextureUsage::kNormal;
  const bool is_color = slot.ends_with("ColorTexture") || slot == "emissiveTexture" ||
                        slot == "diffuseTexture" || slot == "specularGlossinessTexture";
  return is_color ? TextureUsage::kColor : TextureUsage::kLinear;
}

// The numbers are OpenGL's. One that is unknown means the default, as an absent one does.
Sampler ReadSampler(const Property& sampler) {
  enum : uint32_t {
    kNearest = 9728,
    kLinear = 9729,
    kNearestMipNearest = 9984,
    kLinearMipNearest = 9985,
    kNearestMipLinear = 9986,
    kClampToEdge = 33071,
    kMirroredRepeat = 33648,
  };
  const auto wrap = [](uint32_t mode) {
    if (mode == kClampToEdge) return Wrap::kClamp;
    return mode == kMirroredRepeat ? Wrap::kMirror : Wrap::kRepeat;
  };
  Sampler result{.wrap_u = wrap(sampler["wrapS"].Unsigned()),
                 .wrap_v = wrap(sampler["wrapT"].Unsigned())};
  if (sampler["magFilter"].Unsigned() == kNearest) result.magnify = Filter::kNearest;
  const uint32_t minify = sampler["minFilter"].Unsigned();
  if (minify == kNearest || minify == kNearestMipNearest || minify == kNearestMipLinear)
    result.minify = Filter::kNearest;
  if (minify == kNearest || minify == kLinear) result.mip = Filter::kNone;
  if (minify == kNearestMipNearest || minify == kLinearMipNearest) result.mip = Filter::kNearest;
  return result;
}

void AddNumbers(const std::string& name, const auto& numbers, SourceMaterial& material) {
  material.values.parameters.push_back({.name = name, .numbers = {numbers.begin(), numbers.end()}});
}

void AddNumber(const std::string& name, float number, SourceMaterial& material) {
  AddNumbers(name, std::array{number}, material);
}

void AddFlag(std::string name, bool value, SourceMaterial& material) {
  material.values.parameters.push_back(
      {std::move(name), ParameterType::kBool, {value ? 1.0F : 0.0F}});
}

// The plain source is only a fallback for readers that lack the extension.
std::optional<uint32_t> ImageOf(const Property& texture) {
  for (const char* extension : {"KHR_texture_basisu", "MSFT_texture_dds", "EXT_texture_webp"}) {
    if (const auto image = texture.Extension(extension)["source"].IndexInto("images")) return image;
  }
  return texture["source"].IndexInto("images");
}

void AddTexture(const std::string& name, const Property& info, SourceMaterial& material) {
  if (!info.present()) return;
  const Property texture = info["index"].Required().ElementOf("textures");
  const std::optional<uint32_t> image = ImageOf(texture);
  if (!image) {
    texture.Warn("texture-without-image",
                 "has no PNG, JPEG, WebP, KTX2 or DDS image, and was left out; export it with one");
    return;
  }
  const Property transform = info.Extension("KHR_texture_transform");
  const uint32_t uv_set = transform["texCoord"].Unsigned(info["texCoord"].Unsigned());
  if (uv_set > UINT8_MAX) info.Reject("names a UV set past 255").IgnoreError();
  const TextureUsage usage = UsageOf(info.key());
  const std::optional<uint32_t> plain = texture["source"].IndexInto("images");
  material.textures.push_back(
      {.binding = {.name = name,
                   .uv_set = static_cast<uint8_t>(uv_set),
                   .sampler = ReadSampler(texture["sampler"].ElementOf("samplers")),
                   .transform = {transform["offset"].Floats<2>({0, 0}),
                                 transform["rotation"].Float(0),
                                 transform["scale"].Floats<2>({1, 1})}},
       .image = *image,
       .usage = usage,
       .fallback = plain == image ? std::nullopt : plain});
  if (usage == TextureUsage::kNormal) AddNumber(name + ".scale", info["scale"].Float(1), material);
  if (info.key() == "occlusionTexture")
    AddNumber(name + ".strength", info["strength"].Float(1), material);
}

// Goes by the shape of each value, so that an extension newer than this reader is kept too.
void AddExtensionValue(const std::string& name, const Property& value, SourceMaterial& material) {
  if (value.Is(Json::Kind::kNumber)) {
    AddNumber(name, value.Float(0), material);
  } else if (value.Is(Json::Kind::kBool)) {
    AddFlag(name, value.Bool(false), material);
  } else if (value.Is(Json::Kind::kString)) {
    material.values.parameters.push_back(
        {name, ParameterType::kText, {}, std::string(value.String())});
  } else if (value.Is(Json::Kind::kObject) && value["index"].present()) {
    AddTexture(name, value, material);
  } else if (value.Is(Json::Kind::kArray) && value.At(0).Is(Json::Kind::kNumber) &&
             value.size() <= kMaxParameterNumbers) {
    AddNumbers(name, value.FloatList(), material);
  }
}

AlphaMode ReadAlphaMode(const Property& property) {
  const std::string_view mode = property.String("OPAQUE");
  if (mode == "MASK") return AlphaMode::kMask;
  if (mode == "BLEND") return AlphaMode::kBlend;
  if (mode != "OPAQUE") property.Reject("must be OPAQUE, MASK or BLEND").IgnoreError();
  return AlphaMode::kOpaque;
}

SourceMaterial ReadMaterial(const Property& source) {
  SourceMaterial material{.name = std::string(source["name"].String()),
                          .values = {.alpha_mode = ReadAlphaMode(source["alphaMode"]),
                                     .double_sided = source["doubleSided"].Bool(false),
                                     .alpha_cutoff = source["alphaCutoff"].Float(0.5F),
                                     .shader = kShader}};
  const Property pbr = source["pbrMetallicRoughness"];
  AddNumbers("baseColorFactor", pbr["baseColorFactor"].Floats<4>({1, 1, 1, 1}), material);
  AddNumber("metallicFactor", pbr["metallicFactor"].Float(1), material);
  AddNumber("roughnessFactor", pbr["roughnessFactor"].Float(1), material);
  AddNumbers("emissiveFactor", source["emissiveFactor"].Floats<3>({0, 0, 0}), material);
  for (const Property& info :
       {pbr["baseColorTexture"], pbr["metallicRoughnessTexture"], source["normalTexture"],
        source["occlusionTexture"], source["emissiveTexture"]}) {
    AddTexture(std::string(info.key()), info, material);
  }
  // Only our export of a .blend writes these.
  for (const char* name : {"metallicTexture", "roughnessTexture"})
    AddTexture(name, source["extensions"]["CONTENTD_separate_maps"][name], material);
  for (const Property& extension : source["extensions"].Members()) {
    if (!extension.key().starts_with("KHR_materials_")) continue;
    AddFlag(Printable(extension.key()), true, material);
    for (const Property& value : extension.Members()) {
      if (value.key() == "extras" || value.key() == "extensions") continue;
      AddExtensionValue(Printable(Cat(extension.key(), ".", value.key())), value, material);
    }
  }
  return material;
}

// An external image is only named. Even an absolute path is kept, for link to look for or to miss.
absl::StatusOr<SourceImageFile> ReadImage(const Property& image, Buffers& buffers) {
  SourceImageFile file{.name = std::string(image["name"].String())};
  const Property uri = image["uri"];
  if (image["bufferView"].present()) {
    ASSIGN_OR_RETURN(file.embedded, buffers.ReadView(image["bufferView"].ElementOf("bufferViews")));
    RETURN_IF_ERROR(buffers.Reserve(file.embedded.size(), image));
  } else if (IsDataUri(uri.Required().String())) {
    ASSIGN_OR_RETURN(std::string bytes, DecodeDataUri(uri));
    file.embedded = Bytes(std::move(bytes));
  } else {
    ASSIGN_OR_RETURN(file.path, DecodeFileUri(uri));
  }
  return file;
}

}  // namespace

absl::Status ReadMaterials(const Property& root, Buffers& buffers, SourceModel& model) {
  const Property materials = root["materials"];
  for (const Property& material : materials.Items())
    model.materials.push_back(ReadMaterial(material));
  // glTF's default material is what one with no properties reads as.
  model.default_material = ReadMaterial(materials.At(materials.size())).values;
  RETURN_IF_ERROR(root.status());

  model.images.resize(root["images"].size());
  std::vector<bool> is_read(model.images.size());
  for (const SourceMaterial& material : model.materials) {
    for (const SourceTexture& texture : material.textures) {
      for (const uint32_t image : {texture.image, texture.fallback.value_or(texture.image)}) {
        if (is_read[image]) continue;
        is_read[image] = true;
        ASSIGN_OR_RETURN(model.images[image], ReadImage(root["images"].At(image), buffers));
      }
    }
  }
  return root.status();
}

}  // namespace content::gltf
