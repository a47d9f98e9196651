#include "cooker/importers/obj/mtl.h"

#include <algorithm>
#include <cmath>

#include "base/path.h"
#include "base/text.h"
#include "cooker/importers/obj/statements.h"

namespace content::obj {
namespace {

using Color = std::array<float, 3>;

// The name that a statement's map gets, or null. Blender writes PBR maps into Phong's places.
const char* MapName(std::string_view keyword, bool from_blender) {
  constexpr std::pair<std::string_view, const char*> kNames[] = {
      {"kd", "baseColorTexture"},     {"ka", "ambientTexture"},        {"ks", "specularTexture"},
      {"ke", "emissiveTexture"},      {"emissive", "emissiveTexture"}, {"d", "opacityTexture"},
      {"pr", "roughnessTexture"},     {"pm", "metallicTexture"},       {"ao", "occlusionTexture"},
      {"kn", "normalTexture"},        {"norm", "normalTexture"},       {"bump", "bumpTexture"},
      {"disp", "displacementTexture"}};
  if (keyword.starts_with("map_")) {
    keyword.remove_prefix(4);
  } else if (keyword.size() != 4) {
    return nullptr;
  }
  if (keyword == "ns") return from_blender ? "roughnessTexture" : "glossinessTexture";
  if (keyword == "refl") return from_blender ? "metallicTexture" : "reflectionTexture";
  for (const auto& [word, name] : kNames) {
    if (keyword == word) return name;
  }
  return nullptr;
}

// An option may leave its later numbers out.
std::array<float, 2> ReadPair(Words& words, float otherwise) {
  const std::array pair = {words.Number().value_or(otherwise), words.Number().value_or(otherwise)};
  words.Number();
  return pair;
}

class MaterialReader {
 public:
  MaterialReader(std::string name, const std::string& folder, bool from_blender, LeftOut& left_out)
      : surface_(PlainSurface(std::move(name))),
        folder_(folder),
        from_blender_(from_blender),
        left_out_(left_out) {}

  void Read(const std::string& keyword, Words& words) {
    if (const char* name = MapName(keyword, from_blender_)) return ReadMap(name, words);
    if (keyword.starts_with("map_") || keyword == "decal")
      return Say("has a kind of map that glTF lacks, which was left out; remove it");
    Words after = words;
    const std::string first = AsciiLower(after.Next());
    if (first == "-halo" || first == "xyz") words = after;
    if (first == "-halo" || first == "xyz" || first == "spectral")
      Say("has a halo, or a colour that is not RGB, which was approximated; export it as RGB");
    const std::optional<float> red = words.Number();
    if (!red || !std::isfinite(*red)) return;
    const float green = words.Number().value_or(*red);
    values_[keyword] = {*red, green, words.Number().value_or(green)};
  }

  Surface Finish() {
    surface_.color = ColorOf("kd").value_or(surface_.color);
    surface_.emission = ColorOf("ke").value_or(Color{});
    surface_.opacity = NumberOf("d").value_or(1 - NumberOf("tr").value_or(0));
    const float exponent = std::max(NumberOf("ns").value_or(0), 0.0F);
    surface_.roughness = NumberOf("pr").value_or(from_blender_ ? 1 - std::sqrt(exponent / 1000)
                                                               : RoughnessOfPhong(exponent));
    // Blender puts metalness in the ambient colour, and says so by turning reflections on.
    const float model = NumberOf("illum").value_or(0);
    const bool is_metal = from_blender_ && (model == 3 || model == 6);
    surface_.metallic = NumberOf("pm").value_or(is_metal ? NumberOf("ka").value_or(0) : 0);
    // Other tools write a filter of white for what is opaque.
    if (from_blender_) surface_.transmission = NumberOf("tf").value_or(0);
    surface_.bump_is_normal_map = from_blender_;
    for (const char* keyword : {"ps", "pc", "aniso"}) {
      if (NumberOf(keyword).value_or(0) > 0)
        Say("has sheen, a clear coat or anisotropy, which was left out; export as glTF to keep it");
    }
    return std::move(surface_);
  }

 private:
  void Say(const std::string& cause) { left_out_.Add("material", surface_.name, cause); }

  std::optional<Color> ColorOf(const char* keyword) const {
    const auto found = values_.find(keyword);
    return found == values_.end() ? std::nullopt : std::optional(found->second);
  }

  std::optional<float> NumberOf(const char* keyword) const {
    const std::optional<Color> color = ColorOf(keyword);
    return color ? std::optional((*color)[0]) : std::nullopt;
  }

  void ReadMap(std::string_view name, Words words) {
    SurfaceMap map;
    std::array<float, 2> offset = {0, 0};
    std::array<float, 2> scale = {1, 1};
    bool is_adjusted = false;
    for (Words after = words;; words = after) {
      const std::string option = AsciiLower(after.Next());
      if (option == "-o" || option == "-s") {
        (option == "-o" ? offset : scale) = ReadPair(after, option == "-o" ? 0 : 1);
      } else if (option == "-bm") {
        const float strength = after.Number().value_or(1);
        if (std::isfinite(strength) && (name == "bumpTexture" || name == "normalTexture"))
          map.strength = strength;
      } else if (option == "-clamp") {
        if (AsciiLower(after.Next()) == "on") map.binding.sampler = {Wrap::kClamp, Wrap::kClamp};
      } else if (option == "-mm") {
        is_adjusted |= std::array{after.Number().value_or(0), after.Number().value_or(1)} !=
                       std::array<float, 2>{0, 1};
      } else if (option == "-t") {
        is_adjusted |= ReadPair(after, 0) != std::array<float, 2>{};
      } else if (option == "-imfchan") {
        if (const std::string channel = AsciiLower(after.Next()); channel == "g" || channel == "b")
          Say("has a map with -imfchan, which was not applied; save that channel as an image");
      } else if (option == "-blendu" || option == "-blendv" || option == "-boost" ||
                 option == "-cc" || option == "-colorspace" || option == "-texres" ||
                 option == "-type") {
        after.Next();
      } else {
        break;
      }
    }
    if (is_adjusted)
      Say("has a map with -mm or -t, which was not applied; bake that into the image");
    map.path = Unquoted(words.Rest());
    if (map.path.empty()) return;
    if (map.path.find(':') == std::string::npos) map.path = JoinPath(folder_, map.path);
    map.Place(offset, scale);
    surface_.maps[std::string(name)] = std::move(map);
  }

  Surface surface_;
  const std::string& folder_;
  const bool from_blender_;
  LeftOut& left_out_;
  std::map<std::string, Color> values_;
};

}  // namespace

Surface PlainSurface(std::string name) { return {std::move(name), {0.6F, 0.6F, 0.6F}}; }

void ReadMtl(std::string_view text, const std::string& folder,
             std::map<std::string, Surface>& surfaces, LeftOut& left_out) {
  const bool from_blender = Words(text.substr(0, 100)).Rest().starts_with("# Blender");
  std::optional<MaterialReader> material;
  const auto finish = [&] {
    if (!material) return;
    Surface surface = material->Finish();
    surfaces.try_emplace(surface.name, surface);
  };
  for (Statements statements(text); statements.Next();) {
    if (statements.keyword() == "newmtl") {
      finish();
      material.emplace(std::string(statements.words().Rest()), folder, from_blender, left_out);
    } else if (material) {
      material->Read(statements.keyword(), statements.words());
    }
  }
  finish();
}

}  // namespace content::obj
