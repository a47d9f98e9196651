// Phong materials, and the PBR materials of Blender, Maya and 3ds Max.

#ifndef CONTENT_COOKER_IMPORTERS_FBX_MATERIALS_H_
#define CONTENT_COOKER_IMPORTERS_FBX_MATERIALS_H_

#include <map>
#include <optional>
#include <span>

#include "cooker/importers/fbx/document.h"
#include "cooker/importers/to_gltf/surface.h"

namespace content::fbx {

class MaterialReader {
 public:
  MaterialReader(Document& document, SourceModel& model);

  // Adds it unless it is there already. `uv_names` are those of the mesh that has it.
  absl::StatusOr<std::optional<uint32_t>> Add(const Object& material,
                                              std::span<const std::string_view> uv_names);

 private:
  class Reading;

  // Empty if the image is not in the file.
  absl::StatusOr<Bytes> Embedded(const Object& texture, const std::string& path);

  Document& document_;
  SurfaceList surfaces_;
  std::map<const Object*, std::optional<uint32_t>> materials_;
  std::map<std::string, const Object*> videos_;  // Those that have content, by their file's name.
  std::map<const Object*, Bytes> contents_;
};

}  // namespace content::fbx

#endif  // CONTENT_COOKER_IMPORTERS_FBX_MATERIALS_H_
