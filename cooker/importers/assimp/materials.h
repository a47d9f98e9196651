#ifndef CONTENT_COOKER_IMPORTERS_ASSIMP_MATERIALS_H_
#define CONTENT_COOKER_IMPORTERS_ASSIMP_MATERIALS_H_

#include <map>
#include <optional>
#include <string>

#include "cooker/importers/assimp/load.h"
#include "cooker/importers/to_gltf/surface.h"

namespace content::assimp {

class MaterialReader {
 public:
  MaterialReader(const Loaded& loaded, SourceModel& model) : loaded_(loaded), surfaces_(model) {}

  // Adds one of the scene's materials, with its images, unless it is there already. Nothing for one
  // that is out of range, or that assimp made up.
  std::optional<uint32_t> Add(uint32_t number);

 private:
  // Embeds its image, or else leaves its path.
  void FindImage(SurfaceMap& map);

  const Loaded& loaded_;
  SurfaceList surfaces_;
  std::map<uint32_t, std::optional<uint32_t>> materials_;
  std::map<std::string, Bytes> embedded_;
};

}  // namespace content::assimp

#endif  // CONTENT_COOKER_IMPORTERS_ASSIMP_MATERIALS_H_
