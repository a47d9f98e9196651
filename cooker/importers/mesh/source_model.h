// What a reader of any model format produces, in glTF's axes and units. The reader vouches that
// every index here is in range. Names are as the file has them: any bytes, repeated or empty.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_SOURCE_MODEL_H_
#define CONTENT_COOKER_IMPORTERS_MESH_SOURCE_MODEL_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/diagnostic.h"
#include "format/material.h"
#include "format/mesh.h"
#include "format/model.h"
#include "format/texture.h"

namespace content {

inline constexpr size_t kMaxNodes = 1'000'000;

struct SourceAttribute {
  Semantic semantic = Semantic::kPosition;
  uint8_t set = 0;
  uint8_t components = 0;
  // Shared, because many primitives may each draw a little of one large array.
  std::shared_ptr<const std::vector<float>> values;
};

struct SourceGeometry {
  std::string label;  // Tells the user where it is in the file.
  Topology topology = Topology::kTriangles;
  // In order of semantic and set, so positions come first. Normals have three components.
  std::vector<SourceAttribute> attributes;
  std::vector<uint32_t> indices;  // A list of at least one whole point, line or triangle.
};

struct SourcePrimitive {
  uint32_t geometry = 0;
  std::optional<uint32_t> material;
};

struct SourceMesh {
  std::string name;
  std::vector<SourcePrimitive> primitives;  // With none, the mesh is left out.
};

struct SourceImageFile {
  std::string name;
  std::string path;  // Empty if embedded.
  Bytes embedded;
};

struct SourceTexture {
  MaterialTexture binding;  // All but its `texture`.
  uint32_t image = 0;
  TextureUsage usage = TextureUsage::kColor;
};

struct SourceMaterial {
  std::string name;
  Material values;  // All but its references and textures.
  std::vector<SourceTexture> textures;
};

struct SourceNode {
  std::string name;
  Transform transform;
  std::optional<uint32_t> mesh;
  std::vector<uint32_t> children;  // Not yet known to form a tree.
};

struct SourceScene {
  std::string name;
  std::vector<uint32_t> roots;
};

struct SourceModel {
  std::vector<SourceGeometry> geometries;
  std::vector<SourceMesh> meshes;
  std::vector<SourceImageFile> images;
  std::vector<SourceMaterial> materials;
  Material default_material;  // For primitives that have none.
  std::vector<SourceNode> nodes;
  // The default one first. With none, every node that has no parent is in the default scene.
  std::vector<SourceScene> scenes;
  Diagnostics diagnostics;
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_SOURCE_MODEL_H_
