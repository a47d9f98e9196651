// What a reader of any model format produces, in glTF's conventions. The reader vouches that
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
#include "format/animation.h"
#include "format/material.h"
#include "format/mesh.h"
#include "format/model.h"
#include "format/model_nodes.h"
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
  // For each morph target of its mesh: displacements of three components, in order of semantic.
  std::vector<std::vector<SourceAttribute>> targets;
};

struct SourcePrimitive {
  uint32_t geometry = 0;
  std::optional<uint32_t> material;
};

struct SourceMesh {
  std::string name;
  std::vector<SourcePrimitive> primitives;  // With none, the mesh is left out.
  std::vector<MorphTarget> targets;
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
  std::optional<uint32_t> fallback;  // The image to take where that one is of no use.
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
  std::optional<uint32_t> skin;
  std::optional<Camera> camera;
  std::optional<Light> light;
  std::vector<float> morph_weights;
  std::string extras;      // JSON, or empty.
  bool is_helper = false;  // The reader added it, so it is no part of its children's paths.
  bool is_bone = false;    // The file says so, though no skin may use it.
  bool is_hidden = false;
  bool shares_hiding = true;  // It is hidden whenever its parent is.
  bool is_lod_group = false;  // Its children are the levels of one thing, the finest first.
};

// The joint numbers of the vertices that it is used with are positions in `joints`.
struct SourceSkin {
  std::string name;
  std::vector<uint32_t> joints;                      // Nodes.
  std::vector<std::array<float, 16>> inverse_binds;  // One for each joint, by column.
};

struct SourceChannel {
  uint32_t node = 0;
  AnimatedProperty property = AnimatedProperty::kTranslation;
  Interpolation interpolation = Interpolation::kLinear;
  uint32_t components = 3;
  // As ClipChannel describes them, and of matching lengths.
  std::shared_ptr<const std::vector<float>> times;
  std::shared_ptr<const std::vector<float>> values;
};

struct SourceAnimation {
  std::string name;
  std::vector<SourceChannel> channels;
};

struct SourceScene {
  std::string name;
  std::vector<uint32_t> roots;
};

enum class Exporter : uint8_t { kOther, kBlenderFbx, kBlenderGltf };

struct SourceModel {
  std::vector<SourceGeometry> geometries;
  std::vector<SourceMesh> meshes;
  std::vector<SourceImageFile> images;
  std::vector<SourceMaterial> materials;
  Material default_material;  // For primitives that have none.
  std::vector<SourceNode> nodes;
  std::vector<SourceSkin> skins;
  std::vector<SourceAnimation> animations;
  // The default one first. With none, every node that has no parent is in the default scene.
  std::vector<SourceScene> scenes;
  // The file's own units and axes, which cooking bakes out of everything above.
  double metres_per_unit = 1;
  std::array<float, 9> to_y_up = {1, 0, 0, 0, 1, 0, 0, 0, 1};  // A signed permutation, by column.
  Exporter exporter = Exporter::kOther;
  Diagnostics diagnostics;
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_SOURCE_MODEL_H_
