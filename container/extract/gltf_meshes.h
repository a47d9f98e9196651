#ifndef CONTENT_CONTAINER_EXTRACT_GLTF_MESHES_H_
#define CONTENT_CONTAINER_EXTRACT_GLTF_MESHES_H_

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "container/extract/gltf_materials.h"
#include "container/extract/gltf_output.h"
#include "format/scene.h"

namespace content {

struct GltfMesh {
  uint32_t index = 0;
  uint32_t morph_count = 0;
};

// Writes a glTF mesh for each pairing of a mesh with materials, and each mesh's geometry once.
class GltfMeshes {
 public:
  GltfMeshes(const Container& container, GltfMaterials& materials, GltfOutput& output, size_t lod)
      : container_(container), materials_(materials), output_(output), lod_(lod) {}

  // Gives nothing for a mesh that draws nothing.
  absl::StatusOr<std::optional<GltfMesh>> Add(const SceneMesh& use, const References& references);

 private:
  struct Geometry {
    JsonObject mesh;                     // Without its primitives.
    std::vector<JsonObject> primitives;  // Without materials. Empty for an empty submesh.
    uint32_t morph_count = 0;
  };

  absl::StatusOr<Geometry> AddGeometry(const AssetKey& key);

  const Container& container_;
  GltfMaterials& materials_;
  GltfOutput& output_;
  size_t lod_;
  std::map<AssetKey, Geometry> geometry_;
};

}  // namespace content

#endif  // CONTENT_CONTAINER_EXTRACT_GLTF_MESHES_H_
