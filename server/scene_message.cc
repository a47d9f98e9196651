#include "server/scene_message.h"

#include <map>
#include <vector>

#include "base/status.h"
#include "client/wire.h"

namespace content {
namespace {

void Describe(const Camera& camera, v1::Camera& message) {
  message.set_orthographic(camera.projection == Projection::kOrthographic);
  message.set_fov_y(camera.fov_y);
  message.set_half_height(camera.half_height);
  message.set_aspect(camera.aspect);
  message.set_z_near(camera.z_near);
  message.set_z_far(camera.z_far);
}

void Describe(const Light& light, v1::Light& message) {
  message.set_kind(static_cast<v1::LightKind>(static_cast<int>(light.kind) + 1));
  message.mutable_color()->Add(light.color.begin(), light.color.end());
  message.set_intensity(light.intensity);
  message.set_range(light.range);
  message.set_inner_angle(light.inner_angle);
  message.set_outer_angle(light.outer_angle);
}

void DescribeNode(const Scene& scene, size_t index, const std::vector<std::string>& keys,
                  v1::SceneNode& message) {
  const ModelNode& node = scene.nodes[index];
  const NodeDetails& details = scene.details[index];
  message.set_name(ToWire(details.name));
  for (const Guid guid : GuidChain(scene.details, index)) message.add_guids(guid.ToString());
  message.set_parent(node.parent);
  message.mutable_position()->Add(node.transform.translation.begin(),
                                  node.transform.translation.end());
  message.mutable_rotation()->Add(node.transform.rotation.begin(), node.transform.rotation.end());
  message.mutable_scale()->Add(node.transform.scale.begin(), node.transform.scale.end());
  if (node.mesh_reference >= 0) {
    const SceneMesh& mesh = scene.meshes[node.mesh_reference];
    message.mutable_mesh()->set_key(keys[mesh.mesh]);
    for (const uint32_t material : mesh.materials)
      message.mutable_mesh()->add_material_keys(keys[material]);
    message.mutable_mesh()->set_casts_shadows(details.casts_shadows);
    message.mutable_mesh()->mutable_morph_weights()->Add(details.morph_weights.begin(),
                                                         details.morph_weights.end());
    if (details.skin) {
      message.mutable_mesh()->set_skeleton_key(keys[details.skin->skeleton]);
      message.mutable_mesh()->mutable_joint_nodes()->Add(details.skin->nodes.begin(),
                                                         details.skin->nodes.end());
    }
  }
  if (details.camera) Describe(*details.camera, *message.mutable_camera());
  if (details.light) Describe(*details.light, *message.mutable_light());
  if (details.prototype != kNoReference) message.set_prototype_key(keys[details.prototype]);
  message.set_extras(details.extras);
  message.set_socket(details.is_socket);
  message.set_hidden(details.is_hidden);
  if (details.collider) {
    message.mutable_collider()->set_shape(std::string(CollisionShapeName(details.collider->shape)));
    message.mutable_collider()->set_mesh_key(keys[details.collider->mesh]);
  }
}

}  // namespace

absl::Status DescribePreview(const ScenePreview& preview, const Container& content,
                             v1::FlattenSceneResponse& response) {
  std::vector<std::string> keys;
  for (const AssetHandle& handle : preview.scene.references.handles)
    keys.push_back(handle.key.ToString());
  ASSIGN_OR_RETURN(const auto found, content.Resolve(keys));
  std::map<VirtualPath, AssetInfo> closure;
  for (size_t i = 0; i < keys.size(); ++i) {
    const std::optional<AssetInfo>& asset = found[i];
    // A stand-in is in the root only once the scene has been saved and cooked.
    if (!asset) keys[i].clear();
    if (!asset || !closure.emplace(asset->path, *asset).second) continue;
    ASSIGN_OR_RETURN(const auto needed, content.Closure(asset->key, {}));
    for (const AssetInfo& other : needed) closure.emplace(other.path, other);
  }
  for (size_t i = 0; i < preview.scene.nodes.size(); ++i)
    DescribeNode(preview.scene, i, keys, *response.add_nodes());
  response.set_environment(preview.scene.environment);
  for (const auto& [path, asset] : closure) ToWire(asset, response.add_closure());
  ToWire(preview.diagnostics, response.mutable_diagnostics());
  return absl::OkStatus();
}

}  // namespace content
