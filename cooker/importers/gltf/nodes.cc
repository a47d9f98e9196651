#include "cooker/importers/gltf/nodes.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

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

std::optional<Camera> ReadCamera(const Property& camera) {
  if (!camera.present()) return std::nullopt;
  const std::string_view type = camera["type"].String();
  if (type != "perspective" && type != "orthographic")
    camera["type"].Reject("must be perspective or orthographic").IgnoreError();
  const Property lens = camera[type].Required();
  Camera result{.z_near = lens["znear"].Float(0), .z_far = lens["zfar"].Float(0)};
  if (type == "perspective") {
    result.fov_y = lens["yfov"].Required().Float(0);
    result.aspect = lens["aspectRatio"].Float(0);
  } else {
    result.projection = Projection::kOrthographic;
    result.half_height = lens["ymag"].Required().Float(0);
    const float aspect = result.half_height == 0 ? 0 : lens["xmag"].Float(0) / result.half_height;
    result.aspect = std::isfinite(aspect) ? aspect : 0;
  }
  return result;
}

std::optional<Light> ReadLight(const Property& node, const Property& root) {
  const Property reference = node.Extension("KHR_lights_punctual")["light"];
  if (!reference.present()) return std::nullopt;
  const Property light = root.Extension("KHR_lights_punctual")["lights"].At(reference.Unsigned());
  if (!light.present()) reference.Reject("names no light").IgnoreError();
  Light result{.color = light["color"].Floats<3>({1, 1, 1}),
               .intensity = light["intensity"].Float(1),
               .range = light["range"].Float(0)};
  const std::string_view type = light["type"].String();
  if (type == "spot") {
    result.kind = LightKind::kSpot;
    result.inner_angle = light["spot"]["innerConeAngle"].Float(0);
    result.outer_angle = light["spot"]["outerConeAngle"].Float(std::numbers::pi_v<float> / 4);
  } else if (type == "directional") {
    result.kind = LightKind::kDirectional;
  } else if (type != "point") {
    light["type"].Reject("must be point, spot or directional").IgnoreError();
  }
  return result;
}

SourceNode ReadNode(const Property& node, const Property& root) {
  std::string extras = node["extras"].ToJson();
  if (extras == "{}") extras.clear();
  SourceNode read{std::string(node["name"].String()),
                  ReadTransform(node),
                  node["mesh"].IndexInto("meshes"),
                  ReadNodeList(node["children"]),
                  node["skin"].IndexInto("skins"),
                  ReadCamera(node["camera"].ElementOf("cameras")),
                  ReadLight(node, root),
                  node["weights"].FloatList(),
                  std::move(extras)};
  read.is_hidden = !node.Extension("KHR_node_visibility")["visible"].Bool(true);
  return read;
}

// UniGLTF writes a scene's roots as children of a node that is in no scene.
void FreeRootsFromUnusedParents(SourceModel& model) {
  std::vector<bool> is_root(model.nodes.size());
  std::vector<bool> is_placed(model.nodes.size());
  for (const SourceScene& scene : model.scenes) {
    for (const uint32_t root : scene.roots) is_root[root] = is_placed[root] = true;
  }
  for (const SourceNode& node : model.nodes) {
    for (const uint32_t child : node.children) is_placed[child] = true;
  }
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    SourceNode& node = model.nodes[i];
    if (is_placed[i] ||
        std::erase_if(node.children, [&](uint32_t child) { return is_root[child]; }) == 0 ||
        node.transform == Transform{})
      continue;
    model.diagnostics.push_back({Severity::kWarning, "unsupported-feature", "",
                                 Cat("node ", i,
                                     " is in no scene but has a scene's roots as children, so its "
                                     "transform was not applied; make it the scene's root")});
  }
}

}  // namespace

std::vector<uint32_t> ReadNodeList(const Property& list) {
  std::vector<uint32_t> nodes;
  for (const Property& item : list.Items()) {
    if (const std::optional<uint32_t> node = item.Required().IndexInto("nodes"))
      nodes.push_back(*node);
  }
  return nodes;
}

absl::Status ReadNodes(const Property& root, SourceModel& model) {
  const Property nodes = root["nodes"];
  if (nodes.size() > kMaxNodes) {
    return nodes.Error("limit-exceeded", Cat("has ", nodes.size(), " entries, past the limit of ",
                                             kMaxNodes, "; split the model into several files"));
  }
  for (const Property& node : nodes.Items()) model.nodes.push_back(ReadNode(node, root));
  for (const Property& scene : root["scenes"].Items()) {
    model.scenes.push_back({std::string(scene["name"].String()), ReadNodeList(scene["nodes"])});
  }
  if (!model.scenes.empty()) {
    const auto main = model.scenes.begin() + root["scene"].IndexInto("scenes").value_or(0);
    std::rotate(model.scenes.begin(), main, main + 1);
  }
  FreeRootsFromUnusedParents(model);
  return root.status();
}

}  // namespace content::gltf
