#include "cooker/importers/fbx/materials.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/escaping.h"
#include "base/status.h"
#include "base/text.h"

namespace content::fbx {
namespace {

using Names = std::initializer_list<std::string_view>;

// A property that a texture may be connected to, and the map that it then is. The first of a map's
// wins. 3ds Max's are named without what comes before the last bar.
struct Socket {
  const char* map;
  std::string_view property;
};

constexpr Socket kSockets[] = {
    {"baseColorTexture", "base_color_map"},
    {"baseColorTexture", "baseColorMap"},
    {"baseColorTexture", "Maya|baseColor"},
    {"baseColorTexture", "Maya|TEX_color_map"},
    {"baseColorTexture", "Maya|DiffuseTexture"},
    {"baseColorTexture", "DiffuseColor"},
    {"normalTexture", "norm_map"},
    {"normalTexture", "normalMap"},
    {"normalTexture", "NormalMap"},
    {"normalTexture", "Maya|NormalTexture"},
    {"normalTexture", "Maya|normalCamera"},
    {"normalTexture", "Maya|TEX_normal_map"},
    {"emissiveTexture", "emit_color_map"},
    {"emissiveTexture", "emission_color_map"},
    {"emissiveTexture", "emissionMap"},
    {"emissiveTexture", "emission_map"},
    {"emissiveTexture", "Maya|emissionColor"},
    {"emissiveTexture", "Maya|TEX_emissive_map"},
    {"emissiveTexture", "EmissiveColor"},
    {"emissiveTexture", "EmissiveFactor"},
    {"occlusionTexture", "ao_map"},
    {"occlusionTexture", "ambientOcclusionMap"},
    {"occlusionTexture", "Maya|TEX_ao_map"},
    {"metallicTexture", "metalness_map"},
    {"metallicTexture", "base_metalness_map"},
    {"metallicTexture", "metalnessMap"},
    {"metallicTexture", "Maya|metalness"},
    {"metallicTexture", "Maya|TEX_metallic_map"},
    {"metallicTexture", "ReflectionFactor"},
    {"roughnessTexture", "roughness_map"},
    {"roughnessTexture", "specular_roughness_map"},
    {"roughnessTexture", "roughnessMap"},
    {"roughnessTexture", "glossiness_map"},
    {"roughnessTexture", "Maya|specularRoughness"},
    {"roughnessTexture", "Maya|TEX_roughness_map"},
    {"glossinessTexture", "ShininessExponent"},
    {"opacityTexture", "cutout_map"},
    {"opacityTexture", "opacity_map"},
    {"opacityTexture", "AlphaMap"},
    {"opacityTexture", "Maya|opacity"},
    {"opacityTexture", "Maya|FalloffTexture"},
    {"opacityTexture", "TransparencyFactor"},
    {"opacityTexture", "TransparentColor"},
    {"specularTexture", "specular_map"},
    {"specularTexture", "Maya|SpecularTexture"},
    {"specularTexture", "SpecularFactor"},
    {"specularTexture", "SpecularColor"},
    {"reflectionTexture", "Maya|ReflectionMapTexture"},
    {"reflectionTexture", "ReflectionColor"},
    {"ambientTexture", "AmbientColor"},
    {"displacementTexture", "displacement_map"},
    {"displacementTexture", "DisplacementColor"},
    {"bumpTexture", "bump_map"},
    {"bumpTexture", "Bump"},
};

std::string_view ShortName(std::string_view property) {
  return property.starts_with("3dsMax|") ? property.substr(property.rfind('|') + 1) : property;
}

std::string_view FileOf(const Object& object) {
  for (const char* name : {"RelativeFilename", "FileName", "Filename"}) {
    if (const std::string_view file = object.record->TextOf(name); !file.empty()) return file;
  }
  for (const Record& property : object.record->Child("Properties70").children) {
    if (ShortName(property.At(0).text) == "Filename") return property.At(kValueAt).text;
  }
  return "";
}

bool IsTexture(const Object& object) {
  return object.type == "Texture" || object.type == "LayeredTexture";
}

bool HasContent(const Object& video) { return !video.record->TextOf("Content").empty(); }

std::array<float, 3> ToFloats(const glm::dvec3& color) {
  std::array<float, 3> floats;
  for (int c = 0; c < 3; ++c) floats[c] = color[c] > 0 ? ToFloat(std::min(color[c], 1e6)) : 0;
  return floats;
}

double Mean(const glm::dvec3& color) { return (color.x + color.y + color.z) / 3; }

}  // namespace

class MaterialReader::Reading {
 public:
  Reading(MaterialReader& reader, const Object& material,
          std::span<const std::string_view> uv_names)
      : reader_(reader),
        document_(reader.document_),
        material_(material),
        uv_names_(uv_names),
        properties_(document_.PropertiesOf(
            material, AsciiLower(material.record->TextOf("ShadingModel")) == "phong"
                          ? "FbxSurfacePhong"
                          : "FbxSurfaceLambert")),
        surface_{material.name} {
    for (const Record& property : properties_.own().children)
      full_names_.emplace(ShortName(property.At(0).text), property.At(0).text);
  }

  absl::StatusOr<Surface> Read() {
    RETURN_IF_ERROR(ReadMaps());
    ReadValues();
    ReadOpacity();
    ReadStrengths();
    return std::move(surface_);
  }

 private:
  void Say(const std::string& cause) { document_.left_out.Add("material", material_.name, cause); }

  std::string_view FullName(std::string_view name) const {
    const auto found = full_names_.find(name);
    return found == full_names_.end() ? name : found->second;
  }

  // These give the first that it has.
  std::optional<double> Number(Names names) const {
    for (const std::string_view name : names) {
      if (const auto number = properties_.Number(FullName(name))) return number;
    }
    return std::nullopt;
  }

  std::optional<glm::dvec3> Color(Names names) const {
    for (const std::string_view name : names) {
      if (const auto color = properties_.Vector(FullName(name))) return color;
    }
    return std::nullopt;
  }

  bool IsGlossiness() const { return Number({"useGlossiness", "roughness_inv"}) == 1; }

  bool IsSwitchedOff(std::string_view socket) const {
    constexpr std::string_view kStingray = "Maya|TEX_";
    return Number({socket.starts_with(kStingray) ? Cat("Maya|use_", socket.substr(kStingray.size()))
                                                 : Cat(socket, "_on")}) == 0;
  }

  // The first image in a graph of textures, or null.
  absl::StatusOr<const Object*> ImageIn(const Object* start) {
    std::vector<const Object*> images;
    std::set<const Object*> seen = {start};
    for (std::vector<const Object*> queue = {start}; !queue.empty();) {
      const Object* texture = queue.back();
      queue.pop_back();
      RETURN_IF_ERROR(
          document_.allowance.Take(64 * (1 + texture->sources.size() +
                                         texture->record->Child("Properties70").children.size())));
      if (!FileOf(*texture).empty()) {
        images.push_back(texture);
        continue;
      }
      for (auto source = texture->sources.rbegin(); source != texture->sources.rend(); ++source) {
        if (IsTexture(*source->object) && seen.insert(source->object).second)
          queue.push_back(source->object);
      }
    }
    if (images.empty()) Say("has a procedural texture, which was left out; bake it to an image");
    if (images.size() > 1)
      Say("mixes several images in one map, and has only the first; bake them to one");
    return images.empty() ? nullptr : images[0];
  }

  absl::StatusOr<SurfaceMap> ReadMap(const Object& texture) {
    const Properties properties = document_.PropertiesOf(texture, "FbxFileTexture");
    SurfaceMap map{document_.Text(FileOf(texture))};
    ASSIGN_OR_RETURN(map.embedded, reader_.Embedded(texture, map.path));
    const auto wrap = [&](const char* name) {
      return properties.Number(name, 0) == 1 ? Wrap::kClamp : Wrap::kRepeat;
    };
    map.binding.sampler = {wrap("WrapModeU"), wrap("WrapModeV")};
    const auto set = std::find(uv_names_.begin(), uv_names_.end(), properties.Text("UVSet"));
    if (set != uv_names_.end()) map.binding.uv_set = set - uv_names_.begin();
    const glm::dvec3 offset = properties.Vector("Translation").value_or(glm::dvec3(0));
    const glm::dvec3 scale = properties.Vector("Scaling").value_or(glm::dvec3(1));
    map.Place({ToFloat(offset.x), ToFloat(offset.y)}, {ToFloat(scale.x), ToFloat(scale.y)});
    if (properties.Vector("Rotation").value_or(glm::dvec3(0)) != glm::dvec3(0) ||
        properties.Number("UVSwap", 0) != 0)
      Say("has a texture that is rotated, which was not applied; rotate the UVs, or export as "
          "glTF");
    return map;
  }

  // Blender writes roughness where Phong has its exponent.
  std::string MapOf(const Socket& socket) const {
    const std::string map = socket.map;
    if (map == "roughnessTexture" && IsGlossiness()) return "glossinessTexture";
    return map == "glossinessTexture" && document_.from_blender() ? "roughnessTexture" : map;
  }

  // 3ds Max has one place for both. A normal map is behind a node there, or else artists put it
  // there directly for the sake of exporters.
  void TakeBumpAsNormals(const Object& texture) {
    const SurfaceMap& map = surface_.maps["bumpTexture"];
    if (!surface_.maps.emplace("normalTexture", map).second || IsNamedAsNormalMap(map.path)) return;
    if (std::none_of(texture.sources.begin(), texture.sources.end(), [](const Connection& source) {
          return ShortName(source.property) == "normal_map";
        }))
      Say("has a bump map, which was taken to be a normal map; if it has heights, bake it to one");
  }

  absl::Status ReadMaps() {
    std::map<std::string_view, const Object*> connected;
    for (const auto& [texture, property] : material_.sources) {
      if (IsTexture(*texture) && !property.empty() && !IsSwitchedOff(ShortName(property)))
        connected.emplace(ShortName(property), texture);
    }
    std::set<std::string_view> files;
    for (const Socket& socket : kSockets) {
      const auto found = connected.extract(socket.property);
      if (!found || surface_.maps.contains(MapOf(socket))) continue;
      ASSIGN_OR_RETURN(const Object* image, ImageIn(found.mapped()));
      if (image == nullptr) continue;
      ASSIGN_OR_RETURN(surface_.maps[MapOf(socket)], ReadMap(*image));
      files.insert(FileOf(*image));
      if (socket.property == "bump_map") TakeBumpAsNormals(*found.mapped());
    }
    surface_.bump_is_normal_map = document_.from_blender();
    for (const auto& [property, texture] : connected) {
      // The last two are Stingray's lighting, and 3ds Max's second names for its maps.
      if (!files.contains(FileOf(*texture)) && !property.starts_with("Maya|TEX_global") &&
          property != "Maya|TEX_brdf_lut" && !property.starts_with("mapM"))
        Say("has a kind of map that glTF lacks, which was left out; remove it");
    }
    return absl::OkStatus();
  }

  double Roughness() const {
    if (const auto roughness = Number({"roughness", "specular_roughness", "glossiness",
                                       "Maya|specularRoughness", "Maya|roughness"}))
      return IsGlossiness() ? 1 - *roughness : *roughness;
    const double exponent = std::max(Number({"ShininessExponent"}).value_or(0), 0.0);
    return document_.from_blender() ? 1 - std::sqrt(ToFloat(exponent)) / 10
                                    : RoughnessOfPhong(ToFloat(exponent));
  }

  // Phong's colours each have a factor. They are multiplied as floats, as other readers do.
  glm::dvec3 Factored(std::string_view name, double otherwise) const {
    const auto [red, green, blue] =
        ToFloats(Color({Cat(name, "Color")}).value_or(glm::dvec3(otherwise)));
    return glm::vec3(red, green, blue) * ToFloat(Number({Cat(name, "Factor")}).value_or(1));
  }

  void ReadValues() {
    surface_.color = ToFloats(
        Color({"base_color", "baseColor", "basecolor", "Maya|baseColor", "Maya|base_color"})
            .value_or(Factored("Diffuse", 1)));
    surface_.roughness = ToFloat(Roughness());
    surface_.metallic =
        ToFloat((document_.from_blender()
                     ? Number({"ReflectionFactor"})
                     : Number({"metalness", "base_metalness", "Maya|metalness", "Maya|metallic"}))
                    .value_or(0));
    const auto emission = Color({"emissionColor", "Maya|emissionColor", "Maya|emissive"});
    surface_.emission = ToFloats(
        emission ? *emission * Number({"Maya|emission", "Maya|emissive_intensity"}).value_or(1)
                 : Factored("Emissive", 0));
    surface_.double_sided = Number({"DoubleSided"}).value_or(0) != 0;
  }

  // Maya's opaque materials have a factor of 1 and a black colour. Others give the factor alone.
  double PhongOpacity() const {
    if (properties_.FindOwn("Opacity") != nullptr) return Number({"Opacity"}).value_or(1);
    const double factor = Number({"TransparencyFactor"}).value_or(0);
    if (properties_.FindOwn("TransparentColor") == nullptr && factor < 1) return 1 - factor;
    return 1 - factor * Mean(Color({"TransparentColor"}).value_or(glm::dvec3(0)));
  }

  void ReadOpacity() {
    const std::optional<glm::dvec3> opacity = Color({"Maya|opacity"});
    surface_.opacity = ToFloat(opacity ? Mean(*opacity) : PhongOpacity());
    surface_.transmission = ToFloat(Number({"Maya|transmission"}).value_or(0));
    constexpr double kMasked = 2;
    if (Number({"alphaMode"}) == kMasked)
      surface_.alpha_cutoff = ToFloat(Number({"alphaCutoff"}).value_or(0.5));
  }

  void ReadStrengths() {
    for (auto& [name, map] : surface_.maps) {
      std::optional<double> strength;
      if (name == "normalTexture" || name == "bumpTexture")
        strength = Number({"normal", "bump_map_amt", "BumpFactor"});
      if (name == "occlusionTexture") strength = Number({"ambientOcclusion"});
      if (name == "emissiveTexture")
        strength = document_.from_blender() ? Number({"EmissiveFactor"})
                                            : Number({"Maya|emission", "Maya|emissive_intensity"});
      // Exporters write zero where they never set it.
      if (strength.value_or(0) != 0) map.strength = ToFloat(*strength);
    }
  }

  MaterialReader& reader_;
  Document& document_;
  const Object& material_;
  const std::span<const std::string_view> uv_names_;
  const Properties properties_;
  std::map<std::string_view, std::string_view> full_names_;
  Surface surface_;
};

MaterialReader::MaterialReader(Document& document, SourceModel& model)
    : document_(document), surfaces_(model) {
  for (const Object& object : document.objects()) {
    if (object.type == "Video" && HasContent(object))
      videos_.emplace(document.Text(FileOf(object)), &object);
  }
}

absl::StatusOr<std::optional<uint32_t>> MaterialReader::Add(
    const Object& material, std::span<const std::string_view> uv_names) {
  const auto [entry, is_new] = materials_.try_emplace(&material);
  if (is_new) {
    ASSIGN_OR_RETURN(Surface surface, Reading(*this, material, uv_names).Read());
    entry->second = surfaces_.Add(std::move(surface));
  }
  return entry->second;
}

// Of several videos of one file, only the first has its content.
absl::StatusOr<Bytes> MaterialReader::Embedded(const Object& texture, const std::string& path) {
  const std::vector<const Object*> own = texture.Attached("Video");
  const auto namesake = videos_.find(path);
  const Object* video = namesake == videos_.end() ? nullptr : namesake->second;
  if (video == nullptr && !own.empty() && HasContent(*own[0])) video = own[0];
  if (video == nullptr) return Bytes();
  const auto [entry, is_new] = contents_.try_emplace(video);
  if (!is_new) return entry->second;
  std::string bytes;
  for (const Value& piece : video->record->Child("Content").values) {
    std::string decoded(piece.text);
    if (document_.file().is_text && !absl::Base64Unescape(std::string(piece.text), &decoded))
      return Damaged(Cat("the embedded image ", Printable(path), " is not in Base64"));
    bytes += decoded;
  }
  return entry->second = Bytes(std::move(bytes));
}

}  // namespace content::fbx
