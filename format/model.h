// The Model blob: a hierarchy of transforms, with meshes and the materials of their submeshes.

#ifndef CONTENT_FORMAT_MODEL_H_
#define CONTENT_FORMAT_MODEL_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "format/blob.h"

namespace content {

struct Transform {
  std::array<float, 3> translation = {0, 0, 0};
  std::array<float, 4> rotation = {0, 0, 0, 1};  // XYZW
  std::array<float, 3> scale = {1, 1, 1};

  bool IsFinite() const;

  bool operator==(const Transform&) const = default;
  void Fields(auto& f) { f(translation, rotation, scale); }
};

struct ModelNode {
  int32_t parent = -1;
  int32_t mesh_reference = -1;
  Transform transform;

  void Fields(auto& f) { f(parent, mesh_reference, transform); }
};

// Submesh i is drawn with material_slots[slot_offset + i].
struct MeshReference {
  AssetHandle mesh;
  uint32_t slot_offset = 0;
  uint32_t slot_count = 0;
};

// Parents come before their children, and node 0 is the only root.
struct Model {
  std::vector<ModelNode> nodes;
  std::vector<MeshReference> mesh_references;
  std::vector<AssetHandle> material_slots;
};

std::string EncodeModel(const Model& model);
absl::StatusOr<Model> DecodeModel(std::string_view bytes);

// The path of the descriptor that holds what a Model's nodes have no room for.
VirtualPath CompanionPath(const VirtualPath& model);

}  // namespace content

#endif  // CONTENT_FORMAT_MODEL_H_
