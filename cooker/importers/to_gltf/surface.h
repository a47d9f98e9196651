// Materials in which a map takes the place of its value, as glTF's, where the two multiply.

#ifndef CONTENT_COOKER_IMPORTERS_TO_GLTF_SURFACE_H_
#define CONTENT_COOKER_IMPORTERS_TO_GLTF_SURFACE_H_

#include <array>
#include <map>
#include <optional>
#include <string>

#include "cooker/importers/mesh/source_model.h"

namespace content {

struct SurfaceMap {
  std::string path;  // As written. For one that is embedded, it only gives the name.
  Bytes embedded;
  MaterialTexture binding;  // All but its name and texture.
  float strength = 1;       // Of normals, occlusion or emission.

  // From a placement in which V runs upwards.
  void Place(std::array<float, 2> offset, std::array<float, 2> scale);
};

struct Surface {
  std::string name;
  std::array<float, 3> color = {1, 1, 1};
  float opacity = 1;
  float metallic = 0;
  float roughness = 1;
  float transmission = 0;
  std::array<float, 3> emission{};
  std::optional<float> alpha_cutoff;
  bool double_sided = false;
  bool bump_is_normal_map = false;  // Otherwise it is one only if it is named like one.
  // By the names that docs/importing.md lists.
  std::map<std::string, SurfaceMap> maps;
};

bool IsNamedAsNormalMap(const std::string& path);

// That of the Beckmann distribution with the same highlight.
float RoughnessOfPhong(float exponent);

class SurfaceList {
 public:
  // Sets the model's default material.
  explicit SurfaceList(SourceModel& model);

  // Adds the material with its images. Nothing for a plain grey one with no name.
  std::optional<uint32_t> Add(Surface surface);

 private:
  uint32_t AddImage(const SurfaceMap& map);

  SourceModel& model_;
  std::map<std::pair<std::string, const char*>, uint32_t> images_;
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TO_GLTF_SURFACE_H_
