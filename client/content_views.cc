#include "client/content_views.h"

#include "base/text.h"
#include "client/c_handles.h"
#include "client/c_views.h"
#include "format/animation.h"
#include "format/game_data.h"
#include "format/material.h"
#include "format/mesh.h"
#include "format/sprites.h"
#include "format/texture.h"
#include "format/unknown_types.h"

namespace content {
namespace {

int WithSubmesh(const content_asset* handle, size_t index, const auto& view) {
  return With<Mesh>(handle, [&](const Mesh& mesh) { return At(mesh.submeshes, index, view); });
}

int WithBuffer(const content_asset* handle, size_t submesh, size_t buffer, const auto& view) {
  return WithSubmesh(handle, submesh, [&](const Submesh& found) {
    return buffer == 0 ? view(found.vertices) : At(found.targets, buffer - 1, view);
  });
}

int WithDetails(const content_asset* handle, size_t node, const auto& view) {
  return With<Scene>(handle, [&](const Scene& scene) { return At(scene.details, node, view); });
}

int GiveMip(const Asset& texture, size_t level, const Mip& part, content_mip* out) {
  content_mip view{0, part.width, part.height,
                   Number(MipSize(texture.As<Texture>()->format, part.width, 1))};
  if (level >= texture.first_mip)
    view.bytes = ToC(texture.resources[0].bytes.view().substr(part.offset, part.size));
  return Give(view, out);
}

content_key KeyAt(const References& references, uint32_t position) {
  return position == kNoReference ? content_key{} : ToC(references.handles[position].key);
}

const std::vector<AssetKey>& ClipsOf(const content_asset& handle, const Scene& scene) {
  std::call_once(handle.has_clips, [&] {
    for (const AssetHandle& named : scene.references.handles) {
      if (IsClip(named.type)) handle.clips.push_back(named.key);
    }
  });
  return handle.clips;
}

content_node NodeOf(const Scene& scene, size_t index) {
  const ModelNode& place = scene.nodes[index];
  const NodeDetails& details = scene.details[index];
  content_node node{.parent = place.parent,
                    .name = details.name.c_str(),
                    .extras = details.extras.c_str(),
                    .guid = details.guid.value,
                    .instance = details.instance,
                    .prototype = KeyAt(scene.references, details.prototype),
                    .casts_shadows = Number(details.casts_shadows),
                    .has_camera = Number(details.camera.has_value()),
                    .has_light = Number(details.light.has_value()),
                    .morph_weights = details.morph_weights.data(),
                    .morph_weight_count = Number(details.morph_weights.size())};
  CopyTransform(place.transform, node);
  if (place.mesh_reference >= 0) {
    node.mesh = KeyAt(scene.references, scene.meshes[place.mesh_reference].mesh);
    node.material_count = Number(scene.meshes[place.mesh_reference].materials.size());
  }
  node.is_socket = Number(details.is_socket);
  node.is_hidden = Number(details.is_hidden);
  if (details.collider) {
    node.collision = Number(details.collider->shape);
    node.collision_mesh = KeyAt(scene.references, details.collider->mesh);
  }
  if (details.skin) {
    node.skeleton = KeyAt(scene.references, details.skin->skeleton);
    node.joint_count = Number(details.skin->nodes.size());
    node.joint_nodes = details.skin->nodes.data();
  }
  return node;
}

// For those that do not begin with their size.
template <class T>
int Put(const T& value, T* out) {
  if (AnyIsNull(out)) return CONTENT_FAILED;
  *out = value;
  return CONTENT_OK;
}

}  // namespace

extern "C" {

const char* content_type_name(uint32_t type) {
  return type > UINT8_MAX || !IsKnownType(static_cast<AssetType>(type))
             ? ""
             : AssetTypeName(static_cast<AssetType>(type)).data();
}

const char* content_format_name(uint32_t format) {
  return format > UINT8_MAX ? "" : TextureFormatName(static_cast<TextureFormat>(format)).data();
}

int content_get_texture(const content_asset* asset, content_texture* out) {
  return With<Texture>(asset, [&](const Texture& texture) {
    return Give({0, texture.width, texture.height, Number(texture.format), Number(texture.usage),
                 Number(texture.mips.size()), asset->asset->first_mip, BlockSide(texture.format),
                 Number(texture.shape), texture.layers, Number(texture.filter),
                 Number(texture.is_premultiplied), Number(texture.is_prefiltered),
                 texture.irradiance.empty() ? nullptr : texture.irradiance.data()},
                out);
  });
}

int content_get_mip(const content_asset* asset, size_t level, content_mip* out) {
  return With<Texture>(asset, [&](const Texture& texture) {
    return At(texture.mips, level,
              [&](const Mip& mip) { return GiveMip(*asset->asset, level, mip, out); });
  });
}

int content_get_layer(const content_asset* asset, size_t level, size_t layer, content_mip* out) {
  return With<Texture>(asset, [&](const Texture& texture) {
    if (level >= texture.mips.size() || layer >= texture.LayersAt(level)) return PastTheLast();
    return GiveMip(*asset->asset, level, texture.LayerOf(level, layer), out);
  });
}

int content_get_sprite(const content_asset* asset, size_t index, content_sprite* out) {
  return With<SpriteAtlas>(asset, [&](const SpriteAtlas& atlas) {
    return At(atlas.sprites, index, [&](const Sprite& sprite) {
      return Give({0,
                   sprite.page,
                   sprite.name.c_str(),
                   KeyAt(atlas.references, sprite.page),
                   sprite.x,
                   sprite.y,
                   sprite.width,
                   sprite.height,
                   sprite.left,
                   sprite.top,
                   sprite.original_width,
                   sprite.original_height,
                   {sprite.pivot[0], sprite.pivot[1]}},
                  out);
    });
  });
}

int content_find_sprite(const content_asset* asset, const char* name, content_sprite* out) {
  if (AnyIsNull(name)) return CONTENT_FAILED;
  return With<SpriteAtlas>(asset, [&](const SpriteAtlas& atlas) {
    const Sprite* sprite = atlas.Find(name);
    if (sprite == nullptr)
      return ToCode(absl::NotFoundError(Cat("the atlas has no sprite ", name)));
    return content_get_sprite(asset, sprite - atlas.sprites.data(), out);
  });
}

int content_get_mesh(const content_asset* asset, content_mesh* out) {
  return With<Mesh>(asset, [&](const Mesh& mesh) {
    content_mesh view{0, Number(mesh.submeshes.size()), Number(mesh.targets.size())};
    CopyTo(view.min, mesh.bounds.min);
    CopyTo(view.max, mesh.bounds.max);
    view.collision = Number(mesh.collision);
    view.pads_indices = Number(mesh.pads_indices);
    view.has_authored_lods = Number(mesh.has_authored_lods);
    return Give(view, out);
  });
}

int content_get_submesh(const content_asset* asset, size_t submesh, content_submesh* out) {
  return WithSubmesh(asset, submesh, [&](const Submesh& found) {
    const MeshletBuffers meshlets = found.meshlets.value_or(MeshletBuffers{});
    content_submesh view{.topology = Number(found.topology),
                         .index_size = found.index_size,
                         .vertex_count = found.vertex_count,
                         .lod_count = Number(found.lods.size() + 1),
                         .first_lod = std::min(asset->asset->first_lod, Number(found.lods.size())),
                         .meshlet_count = meshlets.count,
                         .meshlet_resource = meshlets.row,
                         .meshlet_vertex_resource = meshlets.vertex_row,
                         .meshlet_triangle_resource = meshlets.triangle_row,
                         .meshlets_are_cullable = Number(meshlets.cullable)};
    CopyTo(view.min, found.bounds.min);
    CopyTo(view.max, found.bounds.max);
    return Give(view, out);
  });
}

int content_get_lod(const content_asset* asset, size_t submesh, size_t level, content_lod* out) {
  const auto give = [&](const Lod& lod) {
    return Give({0, lod.index_count, lod.index_row, lod.error}, out);
  };
  return WithSubmesh(asset, submesh, [&](const Submesh& found) {
    return level == 0 ? give({found.index_count, found.index_row})
                      : At(found.lods, level - 1, give);
  });
}

int content_get_vertex_buffer(const content_asset* asset, size_t submesh, size_t buffer,
                              content_vertex_buffer* out) {
  return WithBuffer(asset, submesh, buffer, [&](const VertexBuffer& found) {
    return Give({0, found.row, found.stride, Number(found.attributes.size())}, out);
  });
}

int content_get_attribute(const content_asset* asset, size_t submesh, size_t buffer, size_t index,
                          content_attribute* out) {
  return WithBuffer(asset, submesh, buffer, [&](const VertexBuffer& found) {
    return At(found.attributes, index, [&](const VertexAttribute& attribute) {
      const Quantisation quantisation = attribute.quantisation.value_or(Quantisation{});
      content_attribute view{0,
                             Number(attribute.semantic),
                             attribute.set,
                             Number(attribute.type),
                             attribute.components,
                             attribute.offset,
                             Number(attribute.quantisation.has_value())};
      CopyTo(view.value_offset, quantisation.offset);
      CopyTo(view.value_scale, quantisation.scale);
      view.error = quantisation.error;
      return Give(view, out);
    });
  });
}

int content_get_morph_target(const content_asset* asset, size_t index, content_morph_target* out) {
  return With<Mesh>(asset, [&](const Mesh& mesh) {
    return At(mesh.targets, index, [&](const MorphTarget& target) {
      return Give({0, target.weight, target.name.c_str()}, out);
    });
  });
}

int content_get_material(const content_asset* asset, content_material* out) {
  return With<Material>(asset, [&](const Material& material) {
    return Give({0, Number(material.alpha_mode), material.shader.c_str(), material.extras.c_str(),
                 KeyAt(material.references, material.is_instance ? 0 : kNoReference),
                 material.alpha_cutoff, Number(material.double_sided),
                 Number(material.parameters.size()), Number(material.textures.size())},
                out);
  });
}

int content_get_parameter(const content_asset* asset, size_t index, content_parameter* out) {
  return With<Material>(asset, [&](const Material& material) {
    return At(material.parameters, index, [&](const MaterialParameter& parameter) {
      const std::optional<AssetKey> key =
          parameter.type == ParameterType::kAsset ? AssetKey::Parse(parameter.text) : std::nullopt;
      return Give({0, Number(parameter.type), parameter.name.c_str(), parameter.text.c_str(),
                   ToC(key.value_or(AssetKey{})), parameter.numbers.data(),
                   Number(parameter.numbers.size())},
                  out);
    });
  });
}

int content_get_binding(const content_asset* asset, size_t index, content_binding* out) {
  return With<Material>(asset, [&](const Material& material) {
    return At(material.textures, index, [&](const MaterialTexture& slot) {
      const Sampler& sampler = slot.sampler;
      content_binding view{0,
                           slot.uv_set,
                           slot.name.c_str(),
                           KeyAt(material.references, slot.texture),
                           Number(sampler.wrap_u),
                           Number(sampler.wrap_v),
                           Number(sampler.magnify),
                           Number(sampler.minify),
                           Number(sampler.mip)};
      CopyTo(view.offset, slot.transform.offset);
      view.rotation = slot.transform.rotation;
      CopyTo(view.scale, slot.transform.scale);
      return Give(view, out);
    });
  });
}

int content_get_scene(const content_asset* asset, content_scene* out) {
  return With<Scene>(asset, [&](const Scene& scene) {
    return Give({0, Number(scene.nodes.size()), scene.environment.c_str(),
                 Number(ClipsOf(*asset, scene).size())},
                out);
  });
}

int content_get_scene_clip(const content_asset* asset, size_t index, content_key* out) {
  return With<Scene>(asset, [&](const Scene& scene) {
    return At(ClipsOf(*asset, scene), index,
              [&](const AssetKey& key) { return Put(ToC(key), out); });
  });
}

int content_get_node(const content_asset* asset, size_t node, content_node* out) {
  return With<Scene>(asset, [&](const Scene& scene) {
    return node < scene.nodes.size() ? Give(NodeOf(scene, node), out) : PastTheLast();
  });
}

int content_get_node_material(const content_asset* asset, size_t node, size_t submesh,
                              content_key* out) {
  return With<Scene>(asset, [&](const Scene& scene) {
    if (node >= scene.nodes.size() || scene.nodes[node].mesh_reference < 0) return PastTheLast();
    return At(scene.meshes[scene.nodes[node].mesh_reference].materials, submesh,
              [&](uint32_t position) { return Put(KeyAt(scene.references, position), out); });
  });
}

int content_get_camera(const content_asset* asset, size_t node, content_camera* out) {
  return WithDetails(asset, node, [&](const NodeDetails& details) {
    if (!details.camera) return ToCode(absl::NotFoundError("the node has no camera"));
    const Camera& camera = *details.camera;
    return Give({0, Number(camera.projection), camera.fov_y, camera.half_height, camera.aspect,
                 camera.z_near, camera.z_far},
                out);
  });
}

int content_get_light(const content_asset* asset, size_t node, content_light* out) {
  return WithDetails(asset, node, [&](const NodeDetails& details) {
    if (!details.light) return ToCode(absl::NotFoundError("the node has no light"));
    const Light& light = *details.light;
    content_light view{0,
                       Number(light.kind),
                       {},
                       light.intensity,
                       light.range,
                       light.inner_angle,
                       light.outer_angle};
    CopyTo(view.color, light.color);
    return Give(view, out);
  });
}

int content_get_raw(const content_asset* asset, content_bytes* out) {
  return With<RawAsset>(asset, [&](const RawAsset& /*raw*/) {
    return Put(ToC(asset->asset->resources[0].bytes.view()), out);
  });
}

int content_get_data(const content_asset* asset, content_bytes* out) {
  return With<DataAsset>(asset, [&](const DataAsset& data) { return Put(ToC(data.json), out); });
}

}  // extern "C"
}  // namespace content
