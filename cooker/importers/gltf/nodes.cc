#include "cooker/importers/gltf/nodes.h"

#include <algorithm>

#include "base/text.h"
#include "cooker/importers/mesh/decompose.h"

namespace content::gltf {
namespace {

Transform ReadTransform(const Property& node) {
  constexpr std::array<float, 16> kIdentity = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  // Some exporters write an identity matrix beside the real translation, rotation and scale.
  if (const std::array<float, 16> matrix = node["matrix"].Floats(kIdentity); matrix != kIdentity) {
    const Decomposition parts = Decompose(matrix);
    if (!parts.exact)
      node["matrix"].Warn("sheared-node",
                          "shears or projects, and only its translation, rotation and scale were "
                          "kept; apply the transform before exporting");
    return parts.transform;
  }
  const auto [x, y, z, w] = node["rotation"].Floats<4>({0, 0, 0, 1});
  return {node["translation"].Floats<3>({0, 0, 0}), UnitQuaternion({x, y, z, w}),
          node["scale"].Floats<3>({1, 1, 1})};
}

std::vector<uint32_t> ReadNodeList(const Property& list) {
  std::vector<uint32_t> nodes;
  for (const Property& item : list.Items()) {
    if (const std::optional<uint32_t> node = item.Required().IndexInto("nodes"))
      nodes.push_back(*node);
  }
  return nodes;
}

}  // namespace

absl::Status ReadNodes(const Property& root, SourceModel& model) {
  const Property nodes = root["nodes"];
  if (nodes.size() > kMaxNodes) {
    return nodes.Error("limit-exceeded", Cat("has ", nodes.size(), " entries, past the limit of ",
                                             kMaxNodes, "; split the model into several files"));
  }
  for (const Property& node : nodes.Items()) {
    model.nodes.push_back({std::string(node["name"].String()), ReadTransform(node),
                           node["mesh"].IndexInto("meshes"), ReadNodeList(node["children"])});
  }
  for (const Property& scene : root["scenes"].Items()) {
    model.scenes.push_back({std::string(scene["name"].String()), ReadNodeList(scene["nodes"])});
  }
  if (!model.scenes.empty()) {
    const auto main = model.scenes.begin() + root["scene"].IndexInto("scenes").value_or(0);
    std::rotate(model.scenes.begin(), main, main + 1);
  }
  return root.status();
}

}  // namespace content::gltf
