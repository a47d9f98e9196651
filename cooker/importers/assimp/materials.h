// Phong materials, and the PBR materials of Blender, Maya, 3ds Max and MTL, as glTF's parameters.

#ifndef CONTENT_COOKER_IMPORTERS_ASSIMP_MATERIALS_H_
#define CONTENT_COOKER_IMPORTERS_ASSIMP_MATERIALS_H_

#include <map>
#include <optional>
#include <string>

#include "cooker/importers/assimp/load.h"
#include "cooker/importers/mesh/source_model.h"

namespace content::assimp {

class MaterialReader {
 public:
  // Sets the model's default material.
  MaterialReader(const Loaded& loaded, SourceModel& model);

  // Adds one of the scene's materials, with its images, unless it is there already. Nothing for one
  // that is out of range, or that assimp made up.
  std::optional<uint32_t> Add(uint32_t number);

 private:
  uint32_t AddImage(const std::string& written);

  const Loaded& loaded_;
  SourceModel& model_;
  std::map<uint32_t, std::optional<uint32_t>> materials_;
  std::map<std::string, uint32_t> images_;
};

}  // namespace content::assimp

#endif  // CONTENT_COOKER_IMPORTERS_ASSIMP_MATERIALS_H_
