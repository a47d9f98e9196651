#include "container/extract/glb_writer.h"

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "container/extract/checked_asset.h"
#include "container/extract/gltf_animation.h"
#include "container/extract/gltf_materials.h"
#include "container/extract/gltf_meshes.h"
#include "container/extract/gltf_output.h"
#include "format/scene.h"

namespace content {
namespace {

absl::StatusOr<Scene> ReadModel(const Container& container, const AssetInfo& asset) {
  ASSIGN_OR_RETURN(const Bytes descriptor, container.ReadDescriptor(asset.key));
  ASSIGN_OR_RETURN(const Model model, DecodeModel(descriptor.view()));
  ASSIGN_OR_RETURN(auto companion, ReadChecked(container, AssetKey::Of(CompanionPath(asset.path)),
                                               DecodeModelNodes));
  if (companion.value.nodes.size() != model.nodes.size())
    return ContentError("nodes-fields",
                        "the model and its companion differ in their count of nodes");
  return SceneOf(model, std::move(companion.value));
}

// Under named_clips a model does not name its own.
absl::Status AddOwnClips(const Container& container, const AssetInfo& model, Scene& scene) {
  ASSIGN_OR_RETURN(const Listing parts,
                   container.ListAll({.prefix = WithoutExtension(model.path.str()) + ".parts/"}));
  for (const AssetInfo& part : parts.assets) {
    if (IsClip(part.type)) scene.references.handles.push_back({part.key, part.type});
  }
  return absl::OkStatus();
}

absl::StatusOr<Scene> ReadAsScene(const Container& container, const AssetInfo& asset) {
  if (asset.type == AssetType::kModel) return ReadModel(container, asset);
  if (IsMaterial(asset.type)) return Scene{.nodes = {{}}, .details = {{}}};
  if (asset.type == AssetType::kMesh) {
    return Scene{.references = {.handles = {{asset.key, asset.type}}},
                 .meshes = {SceneMesh{}},
                 .nodes = {{.mesh_reference = 0}},
                 .details = {{.name = WithoutExtension(BaseName(asset.path.str()))}}};
  }
  ASSIGN_OR_RETURN(const Bytes descriptor, container.ReadDescriptor(asset.key));
  return DecodeScene(descriptor.view());
}

JsonObject CameraOf(const Camera& camera) {
  JsonObject lens;
  lens.Number("znear", camera.z_near);
  if (camera.z_far > 0) lens.Number("zfar", camera.z_far);
  if (camera.projection == Projection::kPerspective) {
    if (camera.aspect > 0) lens.Number("aspectRatio", camera.aspect);
    return JsonObject()
        .Text("type", "perspective")
        .Object("perspective", lens.Number("yfov", camera.fov_y));
  }
  // glTF has no orthographic camera without a far plane or a width.
  constexpr float kFarAway = 1e6F;
  if (camera.z_far <= 0) lens.Number("zfar", camera.z_near + kFarAway);
  lens.Number("ymag", camera.half_height)
      .Number("xmag", camera.half_height * (camera.aspect != 0 ? camera.aspect : 1));
  return JsonObject().Text("type", "orthographic").Object("orthographic", lens);
}

JsonObject LightOf(const Light& light) {
  constexpr std::string_view kTypes[] = {"point", "directional", "spot"};
  JsonObject object;
  object.Text("type", kTypes[static_cast<size_t>(light.kind)])
      .Numbers("color", light.color)
      .Number("intensity", light.intensity);
  if (light.range > 0 && light.kind != LightKind::kDirectional) object.Number("range", light.range);
  if (light.kind == LightKind::kSpot) {
    object.Object("spot", JsonObject()
                              .Number("innerConeAngle", light.inner_angle)
                              .Number("outerConeAngle", light.outer_angle));
  }
  return object;
}

JsonObject PlaceOf(const Transform& transform) {
  const Transform identity;
  JsonObject node;
  if (transform.translation != identity.translation)
    node.Numbers("translation", transform.translation);
  if (transform.rotation != identity.rotation) node.Numbers("rotation", transform.rotation);
  if (transform.scale != identity.scale) node.Numbers("scale", transform.scale);
  return node;
}

class SceneWriter {
 public:
  SceneWriter(const Container& container, const Scene& scene, const GlbOptions& options)
      : scene_(scene),
        marks_roles_(options.marks_roles),
        materials_(container, options, output_),
        meshes_(container, materials_, output_, options.lod),
        animation_(container, scene, output_) {}

  absl::Status AddMaterial(const AssetKey& key) { return materials_.Add(key).status(); }

  absl::StatusOr<std::string> Write(std::string_view name) {
    std::vector<std::string> roots;
    std::vector<std::vector<std::string>> children(scene_.nodes.size());
    for (size_t i = 0; i < scene_.nodes.size(); ++i) {
      const int32_t parent = scene_.nodes[i].parent;
      (parent < 0 ? roots : children[parent]).push_back(Cat(i));
    }
    morph_counts_.resize(scene_.nodes.size());
    for (size_t i = 0; i < scene_.nodes.size(); ++i) {
      ASSIGN_OR_RETURN(JsonObject node, NodeAt(i));
      output_.Add("nodes", node.List("children", children[i]));
    }
    RETURN_IF_ERROR(animation_.AddClips(morph_counts_));
    output_.Add("scenes",
                JsonObject()
                    .Text("name", name)
                    .List("nodes", roots)
                    .Object("extras", JsonObject().Stored("environment", scene_.environment)));
    return output_.ToGlb();
  }

 private:
  JsonObject ExtensionsOf(size_t index) {
    const NodeDetails& details = scene_.details[index];
    JsonObject extensions;
    const auto add = [&](const std::string& name, const JsonObject& value) {
      output_.UseExtension(name);
      extensions.Object(name, value);
    };
    if (details.light)
      add("KHR_lights_punctual",
          JsonObject().Integer("light", output_.AddLight(LightOf(*details.light))));
    if (details.is_hidden) add("KHR_node_visibility", JsonObject().Raw("visible", "false"));
    if (marks_roles_ && (details.collider || details.is_socket))
      add("CONTENTD_role",
          JsonObject()
              .Text("collider", details.collider ? CollisionShapeName(details.collider->shape) : "")
              .Raw("drawn", scene_.nodes[index].mesh_reference < 0 ? "false" : "true")
              .Raw("socket", details.is_socket ? "true" : "false"));
    return extensions;
  }

  absl::StatusOr<JsonObject> NodeAt(size_t index) {
    const NodeDetails& details = scene_.details[index];
    JsonObject node = PlaceOf(scene_.nodes[index].transform);
    node.Text("name", details.name).Stored("extras", details.extras);
    if (details.camera) node.Integer("camera", output_.Add("cameras", CameraOf(*details.camera)));
    node.Object("extensions", ExtensionsOf(index));
    const int32_t reference = scene_.nodes[index].mesh_reference;
    if (reference < 0 && !details.collider) return node;
    const SceneMesh use =
        reference < 0 ? SceneMesh{details.collider->mesh} : scene_.meshes[reference];
    ASSIGN_OR_RETURN(const std::optional<GltfMesh> mesh, meshes_.Add(use, scene_.references));
    if (!mesh) return node;
    node.Integer("mesh", mesh->index);
    morph_counts_[index] = mesh->morph_count;
    if (details.morph_weights.size() == mesh->morph_count)
      node.Numbers("weights", details.morph_weights);
    if (details.skin) {
      ASSIGN_OR_RETURN(const uint32_t skin, animation_.AddSkin(*details.skin));
      node.Integer("skin", skin);
    }
    return node;
  }

  const Scene& scene_;
  const bool marks_roles_;
  GltfOutput output_;
  GltfMaterials materials_;
  GltfMeshes meshes_;
  GltfAnimation animation_;
  std::vector<uint32_t> morph_counts_;
};

}  // namespace

absl::StatusOr<std::string> WriteGlb(const Container& container, const AssetInfo& asset,
                                     const GlbOptions& options) {
  ASSIGN_OR_RETURN(Scene scene, ReadAsScene(container, asset));
  if (asset.type == AssetType::kModel) RETURN_IF_ERROR(AddOwnClips(container, asset, scene));
  if (options.only_clip) {
    for (AssetHandle& handle : scene.references.handles) {
      if (IsClip(handle.type)) handle = *options.only_clip;
    }
    scene.references.handles.push_back(*options.only_clip);
  }
  SceneWriter writer(container, scene, options);
  if (IsMaterial(asset.type)) RETURN_IF_ERROR(writer.AddMaterial(asset.key));
  return writer.Write(WithoutExtension(BaseName(asset.path.str())));
}

}  // namespace content
