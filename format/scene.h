// A scene with every instance expanded. Unlike a Model it may have any number of roots.

#ifndef CONTENT_FORMAT_SCENE_H_
#define CONTENT_FORMAT_SCENE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "format/model.h"
#include "format/model_nodes.h"

namespace content {

// Positions in references.handles.
struct SceneMesh {
  uint32_t mesh = 0;
  std::vector<uint32_t> materials;  // One for each submesh.

  bool operator==(const SceneMesh&) const = default;
  // libc++ 14 has no <=> for vectors.
  std::strong_ordering operator<=>(const SceneMesh& other) const {
    if (mesh != other.mesh || materials == other.materials) return mesh <=> other.mesh;
    return materials < other.materials ? std::strong_ordering::less : std::strong_ordering::greater;
  }
  void Fields(auto& f) { f(mesh, materials); }
};

struct Scene {
  References references;
  std::string environment;  // JSON, or empty.
  std::vector<SceneMesh> meshes;
  std::vector<ModelNode> nodes;  // Parents come first. A mesh reference is a position in `meshes`.
  std::vector<NodeDetails> details;  // One for each node.

  void Description(auto& /*f*/) {}
  void Body(auto& f) { f(environment, meshes, nodes, details); }
};

std::string EncodeScene(const Scene& scene);
absl::StatusOr<Scene> DecodeScene(std::string_view bytes);

// A Model joined to its companion, which must have as many nodes.
Scene SceneOf(const Model& model, ModelNodes companion);

}  // namespace content

#endif  // CONTENT_FORMAT_SCENE_H_
