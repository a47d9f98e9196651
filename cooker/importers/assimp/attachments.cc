#include "cooker/importers/assimp/attachments.h"

#include <assimp/scene.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "cooker/importers/to_gltf/left_out.h"

namespace content::assimp {
namespace {

struct Placement {
  aiVector3D position;
  aiVector3D forward;
  aiVector3D up;
};

aiQuaterniont<double> AimOf(const Placement& placement) {
  aiVector3t<double> back = -placement.forward;
  if (!std::isnormal(back.SquareLength())) return {};
  back.Normalize();
  aiVector3t<double> right = aiVector3t<double>(placement.up) ^ back;
  if (!std::isnormal(right.SquareLength()))
    right = (std::abs(back.y) < 0.9 ? aiVector3t<double>(0, 1, 0) : aiVector3t<double>(0, 0, -1)) ^
            back;
  right.Normalize();
  const aiVector3t<double> up = back ^ right;
  return aiQuaterniont<double>(
      aiMatrix3x3t<double>(right.x, up.x, back.x, right.y, up.y, back.y, right.z, up.z, back.z));
}

// The node to put the camera or light on.
SourceNode& Holder(uint32_t node, const Placement& placement, const char* name, Tree& tree,
                   SourceModel& model) {
  const aiQuaterniont<double> aim = AimOf(placement);
  SourceNode& owner = model.nodes[node];
  const bool is_bare = owner.children.empty() && tree.nodes[node].node->mNumMeshes == 0 &&
                       !owner.camera && !owner.light;
  const aiVector3D& at = placement.position;
  if (!std::isnormal(at.SquareLength()) && (is_bare || aim == tree.nodes[node].aim)) {
    tree.nodes[node].aim = aim;
    return owner;
  }
  owner.children.push_back(model.nodes.size());
  const aiQuaterniont<double> turn = aiQuaterniont<double>(tree.nodes[node].aim).Conjugate() * aim;
  return model.nodes.emplace_back(
      SourceNode{name,
                 {{at.x, at.y, at.z},
                  {static_cast<float>(turn.x), static_cast<float>(turn.y),
                   static_cast<float>(turn.z), static_cast<float>(turn.w)}}});
}

float Within(float value, float least, float most) {
  return std::isnan(value) ? least : std::clamp(value, least, most);
}

Camera CameraOf(const aiCamera& source, const Loaded& loaded) {
  if (source.mClipPlaneNear >= 1 &&
      source.mClipPlaneNear <= static_cast<float>(loaded.cameras.size()))
    return loaded.cameras.at(static_cast<size_t>(source.mClipPlaneNear) - 1);
  Camera camera{.aspect = Within(source.mAspect, 0, 1e3F),
                .z_near = Within(source.mClipPlaneNear, 1e-4F, 1e20F)};
  camera.z_far = Within(source.mClipPlaneFar, camera.z_near * 2, 1e30F);
  camera.fov_y = 2 * std::atan(std::tan(Within(source.mHorizontalFOV, 1e-3F, 3.14F) / 2) /
                               (camera.aspect > 0 ? camera.aspect : 1));
  return camera;
}

// assimp multiplies the intensity into the colour, and gives the angles of whole cones.
Light LightOf(const aiLight& source) {
  Light light;
  for (unsigned c = 0; c < 3; ++c) light.color[c] = Within(source.mColorDiffuse[c], 0, 1e30F);
  light.intensity = std::max({1.0F, light.color[0], light.color[1], light.color[2]});
  for (float& component : light.color) component /= light.intensity;
  if (source.mType == aiLightSource_DIRECTIONAL) light.kind = LightKind::kDirectional;
  if (source.mType == aiLightSource_SPOT) {
    light.kind = LightKind::kSpot;
    light.outer_angle = Within(source.mAngleOuterCone / 2, 1e-3F, 1.57F);
    light.inner_angle = Within(source.mAngleInnerCone / 2, 0, light.outer_angle * 0.999F);
  }
  return light;
}

}  // namespace

void ReadAttachments(const Loaded& loaded, Tree& tree, SourceModel& model) {
  // They go by their nodes' names, and among namesakes by order.
  std::multimap<std::string_view, uint32_t> free;
  const auto take = [&](const aiString& name) -> std::optional<uint32_t> {
    const auto found = free.lower_bound(name.C_Str());
    if (found == free.end() || found->first != name.C_Str()) return std::nullopt;
    return free.extract(found).mapped();
  };
  const aiScene& scene = *loaded.scene;
  if (scene.HasCameras()) free = tree.by_name;
  for (const aiCamera* camera : std::span(scene.mCameras, scene.mNumCameras)) {
    if (const std::optional<uint32_t> node = take(camera->mName))
      Holder(*node, {camera->mPosition, camera->mLookAt, camera->mUp}, "Camera", tree, model)
          .camera = CameraOf(*camera, loaded);
  }
  LeftOut left_out;
  if (scene.HasLights()) free = tree.by_name;
  for (const aiLight* light : std::span(scene.mLights, scene.mNumLights)) {
    const std::optional<uint32_t> node = take(light->mName);
    if (light->mType == aiLightSource_AMBIENT) {
      left_out.Add("light", light->mName.C_Str(),
                   "is ambient, and was left out; set that in the engine");
    } else if (node) {
      Holder(*node, {light->mPosition, light->mDirection, light->mUp}, "Light", tree, model).light =
          LightOf(*light);
    }
  }
  left_out.Report(model.diagnostics);
}

}  // namespace content::assimp
