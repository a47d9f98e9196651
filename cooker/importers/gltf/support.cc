#include "cooker/importers/gltf/support.h"

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace content::gltf {
namespace {

// A file may require these.
constexpr std::string_view kSupported[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MSFT_texture_dds",
};

bool IsAmong(std::string_view name, const auto& names) {
  return std::find(std::begin(names), std::end(names), name) != std::end(names);
}

std::string Shown(std::string_view text) { return Printable(TruncateUtf8(text, 100)); }

void FindUncookedInMeshes(const Property& root, std::set<std::string>& found) {
  for (const Property& mesh : root["meshes"].Items()) {
    for (const Property& primitive : mesh["primitives"].Items()) {
      for (const Property& target : primitive["targets"].Items()) {
        for (const Property& attribute : target.Members()) {
          if (attribute.key().starts_with("TEXCOORD_") || attribute.key().starts_with("COLOR_"))
            found.insert("morphing of UVs and colours");
        }
      }
      for (const Property& attribute : primitive["attributes"].Members()) {
        if (attribute.key().starts_with('_')) found.insert("custom vertex attributes");
      }
    }
  }
}

}  // namespace

absl::Status CheckSupported(const Property& root) {
  const Property asset = root["asset"].Required();
  const Property version = asset["version"].Required();
  if (version.String() != "2" && !version.String().starts_with("2.")) {
    return version.Error("unsupported-version",
                         Cat("is ", Shown(version.String()), "; export the file as glTF 2.0"));
  }
  if (const Property least = asset["minVersion"]; least.String("2.0") != "2.0") {
    return least.Error(
        "unsupported-version",
        Cat("asks for a reader of glTF ", Shown(least.String()), "; export the file as glTF 2.0"));
  }
  std::vector<std::string> missing;
  for (const Property& extension : root["extensionsRequired"].Items()) {
    if (!IsAmong(extension.String(), kSupported)) missing.push_back(Shown(extension.String()));
  }
  if (missing.empty()) return root.status();
  return root["extensionsRequired"].Error(
      "unsupported-extension",
      Cat("has ", Join(missing, ", "), ", which cannot be imported; export without ",
          missing.size() == 1 ? "it" : "them"));
}

std::optional<Diagnostic> NoteUncooked(const Property& root) {
  std::set<std::string> found;
  FindUncookedInMeshes(root, found);
  for (const Property& extension : root["extensionsUsed"].Items()) {
    const std::string_view name = extension.String();
    const bool kept_by_shape =
        name.starts_with("KHR_materials_") && name != "KHR_materials_variants";
    if (!kept_by_shape && !IsAmong(name, kSupported)) found.insert(Shown(name));
  }
  if (found.empty()) return std::nullopt;
  return Diagnostic{.severity = Severity::kNote,
                    .code = "not-cooked",
                    .message = Cat("the model was cooked without these, which are not supported: ",
                                   Join({found.begin(), found.end()}, ", "))};
}

}  // namespace content::gltf
