#include "cooker/scene/prototype_model.h"

#include <algorithm>
#include <vector>

namespace content {
namespace {

// Renumbers nodes for one more, or one fewer, at the front. Roots stay -1 or become 0.
void Shift(Scene& scene, int32_t by) {
  for (ModelNode& node : scene.nodes) node.parent += by;
  for (NodeDetails& details : scene.details) {
    if (details.instance >= 0) details.instance += by;
    if (!details.skin) continue;
    for (uint32_t& joint : details.skin->nodes)
      joint = std::max(static_cast<int32_t>(joint) + by, 0);
  }
}

}  // namespace

std::pair<Model, ModelNodes> SplitIntoModel(Scene scene, Guid added_root) {
  if (std::count_if(scene.nodes.begin(), scene.nodes.end(),
                    [](const ModelNode& node) { return node.parent < 0; }) != 1) {
    Shift(scene, 1);
    scene.nodes.emplace(scene.nodes.begin());
    scene.details.insert(scene.details.begin(), {.guid = added_root});
  }
  Model model{std::move(scene.nodes)};
  const std::vector<AssetHandle>& handles = scene.references.handles;
  for (const SceneMesh& mesh : scene.meshes) {
    model.mesh_references.push_back({handles[mesh.mesh],
                                     static_cast<uint32_t>(model.material_slots.size()),
                                     static_cast<uint32_t>(mesh.materials.size())});
    for (const uint32_t material : mesh.materials)
      model.material_slots.push_back(handles[material]);
  }
  return {std::move(model), ModelNodes{std::move(scene.references), std::move(scene.details)}};
}

Scene JoinModel(const Model& model, ModelNodes companion, Guid added_root) {
  Scene scene = SceneOf(model, std::move(companion));
  if (scene.details[0].guid != added_root || scene.nodes[0].transform != Transform{}) return scene;
  scene.nodes.erase(scene.nodes.begin());
  scene.details.erase(scene.details.begin());
  Shift(scene, -1);
  return scene;
}

}  // namespace content
