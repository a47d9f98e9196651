#include "format/scene.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "format/framed.h"
#include "format/node_roles.h"

namespace content {
namespace {

bool IsWellFormed(const References& references, const SceneMesh& mesh) {
  return NamesHandle(references, mesh.mesh, AssetType::kMesh) &&
         std::all_of(mesh.materials.begin(), mesh.materials.end(), [&](uint32_t position) {
           return position < references.handles.size() &&
                  IsMaterial(references.handles[position].type);
         });
}

}  // namespace

std::string EncodeScene(const Scene& scene) {
  return EncodeWithRoles(AssetType::kScene, scene, scene.details);
}

absl::StatusOr<Scene> DecodeScene(std::string_view bytes) {
  ASSIGN_OR_RETURN(Scene scene, DecodeWithRoles(AssetType::kScene, bytes, &Scene::details));
  if (scene.nodes.size() != scene.details.size() || !IsUtf8(scene.environment))
    return ContentError("scene-fields",
                        "the two lists of nodes differ in length, or the environment is not UTF-8");
  for (const SceneMesh& mesh : scene.meshes) {
    if (!IsWellFormed(scene.references, mesh))
      return ContentError("scene-fields",
                          "a mesh or one of its materials names no handle of that type");
  }
  for (int64_t index = 0; index < std::ssize(scene.nodes); ++index) {
    const ModelNode& node = scene.nodes[index];
    if (node.parent < -1 || node.parent >= index || node.mesh_reference < -1 ||
        node.mesh_reference >= std::ssize(scene.meshes) || !node.transform.IsFinite())
      return ContentError("scene-fields", Cat("node ", index,
                                              " has a parent that does not come first, a mesh out "
                                              "of range, or a transform that is not finite"));
  }
  RETURN_IF_ERROR(CheckNodeDetails(scene.references, scene.details));
  return scene;
}

Scene SceneOf(const Model& model, ModelNodes companion) {
  Scene scene{.references = std::move(companion.references),
              .nodes = model.nodes,
              .details = std::move(companion.nodes)};
  const auto add = [&handles = scene.references.handles](const AssetHandle& handle) {
    handles.push_back(handle);
    return static_cast<uint32_t>(handles.size() - 1);
  };
  for (const MeshReference& reference : model.mesh_references) {
    SceneMesh& mesh = scene.meshes.emplace_back(SceneMesh{add(reference.mesh)});
    for (uint32_t slot = 0; slot < reference.slot_count; ++slot)
      mesh.materials.push_back(add(model.material_slots[reference.slot_offset + slot]));
  }
  return scene;
}

}  // namespace content
