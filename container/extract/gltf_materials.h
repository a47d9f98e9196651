#ifndef CONTENT_CONTAINER_EXTRACT_GLTF_MATERIALS_H_
#define CONTENT_CONTAINER_EXTRACT_GLTF_MATERIALS_H_

#include <cstdint>
#include <map>
#include <string>

#include "container/extract/glb_writer.h"
#include "container/extract/gltf_output.h"
#include "format/material.h"

namespace content {

// The file name of an asset without its extension, or "" if the container has none for it.
std::string PartName(const Container& container, const AssetKey& key);

// Writes each material and image once. What glTF has no place for goes in the material's extras.
class GltfMaterials {
 public:
  GltfMaterials(const Container& container, const GlbOptions& options, GltfOutput& output)
      : container_(container), options_(options), output_(output) {}

  absl::StatusOr<uint32_t> Add(const AssetKey& key);

 private:
  // The members of a glTF texture that name this image.
  absl::StatusOr<JsonObject> AddImage(const AssetKey& key);
  absl::StatusOr<JsonObject> AddTexture(const Material& material, const MaterialTexture& binding);

  const Container& container_;
  const GlbOptions& options_;
  GltfOutput& output_;
  std::map<AssetKey, uint32_t> materials_;
  std::map<AssetKey, JsonObject> images_;
};

}  // namespace content

#endif  // CONTENT_CONTAINER_EXTRACT_GLTF_MATERIALS_H_
