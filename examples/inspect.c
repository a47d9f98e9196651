// Prints each asset of a pak or a running project as `contentctl inspect --json` does, one to a
// line, through the C API alone.
//
//   inspect PAK|HOST:PORT|PROJECT

#include <content/client/content_views.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Declares a view, and has `call` fill it.
#define GET(type, name, call, ...) \
  type name = {sizeof(type)};      \
  check(call(__VA_ARGS__, &name))
#define NAMED(value, ...) ((const char*[]){__VA_ARGS__})[value]

static content_loader* loader;
static int is_first = 1;

static void check(int code) {
  if (code == CONTENT_OK) return;
  fprintf(stderr, "%s\n", content_error());
  exit(1);
}

// JSON. A null name is that of an item of a list.

static void quote(const char* value) {
  putchar('"');
  for (; *value != 0; ++value)
    printf((unsigned char)*value < ' ' || strchr("\"\\", *value) ? "\\u%04x" : "%c", *value);
  putchar('"');
}

static void member(const char* name) {
  if (!is_first) putchar(',');
  is_first = 0;
  if (name == NULL) return;
  quote(name);
  putchar(':');
}

static void json(const char* name, const char* value) {
  member(name);
  fputs(*value == 0 ? "null" : value, stdout);
}

static void begin(const char* name, const char* bracket) {
  json(name, bracket);
  is_first = 1;
}

static void end(char bracket) {
  putchar(bracket);
  is_first = 0;
}

static void text(const char* name, const char* value) {
  member(name);
  quote(value);
}

static void flag(const char* name, int value) { json(name, value ? "true" : "false"); }

static void number(const char* name, double value) {
  member(name);
  printf("%.9g", value);
}

static void numbers(const char* name, const float* values, size_t count) {
  begin(name, "[");
  for (size_t i = 0; i < count; ++i) number(NULL, values[i]);
  end(']');
}

static void guid(const char* name, uint64_t value) {
  member(name);
  printf(value == 0 ? "null" : "\"%016" PRIX64 "\"", value);
}

static int is_none(content_key key) { return memcmp(&key, &(content_key){{0}}, sizeof key) == 0; }

static void print_path(void* name, const content_asset_info* info) { text(name, info->path); }

static void path(char* name, content_key key) {
  if (is_none(key)) {
    json(name, "");
  } else {
    check(content_loader_find(loader, key, print_path, name));
  }
}

// The types of asset.

static void row(const char* name, const content_asset* asset, size_t index) {
  GET(content_resource, resource, content_asset_get_resource, asset, index);
  number(name, resource.row);
}

static void bounds(const float* min, const float* max) {
  begin("bounds", "{");
  numbers("min", min, 3);
  numbers("max", max, 3);
  end('}');
}

static void print_texture(const content_asset* asset) {
  GET(content_texture, texture, content_get_texture, asset);
  number("width", texture.width);
  number("height", texture.height);
  text("format", content_format_name(texture.format));
  text("usage", NAMED(texture.usage, "color", "normal", "linear"));
  number("mips", texture.mip_count);
  row("row", asset, 0);
  if (texture.shape != CONTENT_SHAPE_2D) {
    text("shape", NAMED(texture.shape, "2d", "array", "cube", "volume"));
    number("layers", texture.layer_count);
  }
  if (texture.filter != 0) text("filter", "nearest");
  if (texture.is_premultiplied) flag("premultiplied", 1);
  if (texture.is_prefiltered) text("prefilter", "ggx");
  if (texture.irradiance != NULL) numbers("irradiance", texture.irradiance, 27);
}

static void print_attribute(const content_attribute* attribute) {
  member(NULL);
  printf("\"%s", NAMED(attribute->semantic, "POSITION", "NORMAL", "TANGENT", "TEXCOORD", "COLOR",
                       "JOINTS", "WEIGHTS"));
  if (attribute->semantic >= CONTENT_TEXCOORD) printf("_%u", attribute->set);
  printf(" %sx%u at %u",
         NAMED(attribute->type, "f32", "u16", "u8", "unorm16", "snorm16", "unorm8", "snorm8"),
         attribute->components, attribute->offset);
  if (attribute->is_quantised) printf(", within %g", attribute->error);
  putchar('"');
}

static void print_submesh(const content_asset* asset, size_t index) {
  GET(content_submesh, submesh, content_get_submesh, asset, index);
  GET(content_lod, full, content_get_lod, asset, index, 0);
  GET(content_vertex_buffer, vertices, content_get_vertex_buffer, asset, index, 0);
  begin(NULL, "{");
  text("topology", NAMED(submesh.topology, "points", "lines", "triangles"));
  number("vertex_count", submesh.vertex_count);
  number("index_count", full.index_count);
  number("index_size", submesh.index_size);
  number("stride", vertices.stride);
  begin("attributes", "[");
  for (size_t i = 0; i < vertices.attribute_count; ++i) {
    GET(content_attribute, attribute, content_get_attribute, asset, index, 0, i);
    print_attribute(&attribute);
  }
  end(']');
  row("vertex_row", asset, vertices.resource);
  row("index_row", asset, full.resource);
  begin("lods", "[");
  for (size_t level = 1; level < submesh.lod_count; ++level) {
    GET(content_lod, lod, content_get_lod, asset, index, level);
    begin(NULL, "{");
    number("index_count", lod.index_count);
    number("error", lod.error);
    end('}');
  }
  end(']');
  number("meshlet_count", submesh.meshlet_count);
  bounds(submesh.min, submesh.max);
  end('}');
}

static void shape(const char* name, uint32_t value) {
  text(name, NAMED(value, "none", "convex", "box", "sphere", "capsule", "triangles"));
}

static void print_mesh(const content_asset* asset) {
  GET(content_mesh, mesh, content_get_mesh, asset);
  bounds(mesh.min, mesh.max);
  begin("submeshes", "[");
  for (size_t i = 0; i < mesh.submesh_count; ++i) print_submesh(asset, i);
  end(']');
  begin("morph_targets", "[");
  for (size_t i = 0; i < mesh.morph_target_count; ++i) {
    GET(content_morph_target, target, content_get_morph_target, asset, i);
    begin(NULL, "{");
    text("name", target.name);
    number("weight", target.weight);
    end('}');
  }
  end(']');
  if (mesh.collision != CONTENT_COLLISION_NONE) shape("collision", mesh.collision);
  if (mesh.pads_indices) flag("padded_indices", 1);
  if (mesh.has_authored_lods) flag("authored_lods", 1);
}

static void print_parameter(const content_parameter* parameter) {
  if (parameter->type == CONTENT_PARAMETER_TEXT) {
    text(parameter->name, parameter->text);
  } else if (parameter->type == CONTENT_PARAMETER_ASSET) {
    begin(parameter->name, "{");
    (is_none(parameter->asset) ? json : text)("$ref", parameter->text);
    end('}');
  } else if (parameter->type == CONTENT_PARAMETER_BOOL) {
    flag(parameter->name, parameter->numbers[0] != 0);
  } else if (parameter->number_count == 1) {
    number(parameter->name, parameter->numbers[0]);
  } else {
    numbers(parameter->name, parameter->numbers, parameter->number_count);
  }
}

static void print_binding(const content_binding* binding) {
  static const char* const wraps[] = {"repeat", "clamp", "mirror"};
  static const char* const filters[] = {"linear", "nearest", "none"};
  begin(binding->name, "{");
  path("asset", binding->texture);
  number("uv_set", binding->uv_set);
  begin("wrap", "[");
  text(NULL, wraps[binding->wrap_u]);
  text(NULL, wraps[binding->wrap_v]);
  end(']');
  text("magnify", filters[binding->magnify]);
  text("minify", filters[binding->minify]);
  text("mip", filters[binding->mip]);
  if (binding->offset[0] != 0 || binding->offset[1] != 0 || binding->rotation != 0 ||
      binding->scale[0] != 1 || binding->scale[1] != 1) {
    begin("transform", "{");
    numbers("offset", binding->offset, 2);
    number("rotation", binding->rotation);
    numbers("scale", binding->scale, 2);
    end('}');
  }
  end('}');
}

static void print_material(const content_asset* asset) {
  GET(content_material, material, content_get_material, asset);
  text("shader", material.shader);
  path("parent", material.parent);
  text("alpha_mode", NAMED(material.alpha_mode, "opaque", "mask", "blend"));
  number("alpha_cutoff", material.alpha_cutoff);
  flag("double_sided", material.is_double_sided);
  begin("parameters", "{");
  for (size_t i = 0; i < material.parameter_count; ++i) {
    GET(content_parameter, parameter, content_get_parameter, asset, i);
    print_parameter(&parameter);
  }
  end('}');
  begin("textures", "{");
  for (size_t i = 0; i < material.binding_count; ++i) {
    GET(content_binding, binding, content_get_binding, asset, i);
    print_binding(&binding);
  }
  end('}');
  json("extras", material.extras);
}

static void print_camera(const content_asset* asset, size_t node) {
  GET(content_camera, camera, content_get_camera, asset, node);
  begin("camera", "{");
  text("projection", camera.is_orthographic ? "orthographic" : "perspective");
  number(camera.is_orthographic ? "half_height" : "fov_y",
         camera.is_orthographic ? camera.half_height : camera.fov_y);
  number("aspect", camera.aspect);
  number("near", camera.z_near);
  number("far", camera.z_far);
  end('}');
}

static void print_light(const content_asset* asset, size_t node) {
  GET(content_light, light, content_get_light, asset, node);
  begin(NAMED(light.kind, "point_light", "directional_light", "spot_light"), "{");
  numbers("color", light.color, 3);
  number("intensity", light.intensity);
  if (light.kind != CONTENT_LIGHT_DIRECTIONAL) number("range", light.range);
  if (light.kind == CONTENT_LIGHT_SPOT) {
    number("inner_angle", light.inner_angle);
    number("outer_angle", light.outer_angle);
  }
  end('}');
}

static void print_guid_chain(const content_asset* asset, size_t index) {
  GET(content_node, node, content_get_node, asset, index);
  if (node.instance >= 0) print_guid_chain(asset, node.instance);
  guid(NULL, node.guid);
}

static void print_node(const content_asset* asset, size_t index) {
  GET(content_node, node, content_get_node, asset, index);
  begin(NULL, "{");
  text("name", node.name);
  guid("guid", node.guid);
  numbers("position", node.translation, 3);
  numbers("rotation", node.rotation, 4);
  numbers("scale", node.scale, 3);
  if (!is_none(node.mesh)) {
    begin("mesh", "{");
    path("asset", node.mesh);
    flag("casts_shadows", node.casts_shadows);
    begin("materials", "[");
    for (size_t i = 0; i < node.material_count; ++i) {
      content_key material;
      check(content_get_node_material(asset, index, i, &material));
      path(NULL, material);
    }
    end(']');
    end('}');
  }
  if (node.has_camera) print_camera(asset, index);
  if (node.has_light) print_light(asset, index);
  if (!is_none(node.prototype)) path("prototype", node.prototype);
  if (*node.extras != 0) json("extras", node.extras);
  number("parent", node.parent);
  if (node.instance >= 0) {
    begin("guid_chain", "[");
    print_guid_chain(asset, index);
    end(']');
  }
  if (!is_none(node.skeleton)) {
    begin("skin", "{");
    path("skeleton", node.skeleton);
    begin("joints", "[");
    for (size_t i = 0; i < node.joint_count; ++i) number(NULL, node.joint_nodes[i]);
    end(']');
    end('}');
  }
  if (node.morph_weight_count > 0)
    numbers("morph_weights", node.morph_weights, node.morph_weight_count);
  if (node.collision != CONTENT_COLLISION_NONE) {
    begin("collider", "{");
    shape("shape", node.collision);
    path("mesh", node.collision_mesh);
    end('}');
  }
  if (node.is_socket) flag("socket", 1);
  if (node.is_hidden) flag("hidden", 1);
  end('}');
}

static void print_scene(const content_asset* asset) {
  GET(content_scene, scene, content_get_scene, asset);
  begin("nodes", "[");
  for (size_t i = 0; i < scene.node_count; ++i) print_node(asset, i);
  end(']');
  if (*scene.environment != 0) json("environment", scene.environment);
  if (scene.clip_count == 0) return;
  begin("clips", "[");
  for (size_t i = 0; i < scene.clip_count; ++i) {
    content_key clip;
    check(content_get_scene_clip(asset, i, &clip));
    path(NULL, clip);
  }
  end(']');
}

static content_asset* load(const char* name) {
  content_key key;
  content_asset* asset;
  check(content_key_of_path(name, &key));
  check(content_loader_load_now(loader, key, &asset));
  return asset;
}

// A companion is shown as its model is.
static void print_companion(const content_asset* asset) {
  char name[4096];
  const char* own = content_asset_path(asset);
  snprintf(name, sizeof name, "%.*s", (int)(strrchr(own, '.') - own), own);
  content_asset* model = load(name);
  print_scene(model);
  content_asset_release(model);
}

static void print_skeleton(const content_asset* asset) {
  GET(content_skeleton, skeleton, content_get_skeleton, asset);
  begin("joints", "[");
  for (size_t i = 0; i < skeleton.joint_count; ++i) {
    GET(content_joint, joint, content_get_joint, asset, i);
    begin(NULL, "{");
    text("name", joint.name);
    guid("node", joint.node_guid);
    number("parent", joint.parent);
    numbers("inverse_bind", joint.inverse_bind, 16);
    end('}');
  }
  end(']');
}

static void print_clip(const content_asset* asset) {
  GET(content_clip, clip, content_get_clip, asset);
  text("name", clip.name);
  number("duration", clip.duration);
  begin("channels", "[");
  for (size_t i = 0; i < clip.channel_count; ++i) {
    GET(content_channel, channel, content_get_channel, asset, i);
    begin(NULL, "{");
    text("node", channel.node_name);
    guid("guid", channel.node_guid);
    text("property", NAMED(channel.property, "position", "rotation", "scale", "weights"));
    text("interpolation", NAMED(channel.interpolation, "linear", "step", "cubic"));
    number("keys", channel.key_count);
    end('}');
  }
  end(']');
  for (size_t i = 0; i < content_asset_reference_count(asset); ++i) {
    GET(content_reference, skeleton, content_asset_get_reference, asset, i);
    path("skeleton", skeleton.key);
  }
  if (clip.loops) flag("loop", 1);
  if (clip.has_root_motion) flag("root_motion", 1);
  if (clip.error > 0) number("error", clip.error);
  if (clip.event_count == 0) return;
  begin("events", "[");
  for (size_t i = 0; i < clip.event_count; ++i) {
    GET(content_event, event, content_get_event, asset, i);
    begin(NULL, "{");
    text("name", event.name);
    number("time", event.time);
    end('}');
  }
  end(']');
}

static void print_content(const content_asset* asset) {
  content_bytes bytes;
  const int type = content_asset_type(asset);
  if (type == CONTENT_TYPE_TEXTURE) print_texture(asset);
  if (type == CONTENT_TYPE_MESH) print_mesh(asset);
  if (type == CONTENT_TYPE_MATERIAL || type == CONTENT_TYPE_MATERIAL_INSTANCE)
    print_material(asset);
  if (type == CONTENT_TYPE_MODEL || type == CONTENT_TYPE_SCENE) print_scene(asset);
  if (type == CONTENT_TYPE_MODEL_NODES) print_companion(asset);
  if (type == CONTENT_TYPE_SKELETON) print_skeleton(asset);
  if (type == CONTENT_TYPE_CLIP || type == CONTENT_TYPE_COMPRESSED_CLIP) print_clip(asset);
  if (content_get_data(asset, &bytes) == CONTENT_OK) json("data", bytes.data);
  if (content_get_raw(asset, &bytes) != CONTENT_OK) return;
  number("bytes", (double)bytes.size);
  row("row", asset, 0);
}

static void print_asset(void* unused, const content_asset_info* listed) {
  (void)unused;
  content_asset* asset = load(listed->path);
  GET(content_asset_info, info, content_asset_get_info, asset);
  char key[37];
  check(content_key_print(info.key, key));
  is_first = 1;
  begin(NULL, "{");
  text("path", info.path);
  text("key", key);
  guid("guid", info.guid);
  text("type", content_type_name(info.type));
  number("size", (double)info.descriptor_size);
  (*info.source == 0 ? json : text)("source", info.source);
  json("stale", *info.source == 0 ? "" : info.is_stale ? "true" : "false");
  print_content(asset);
  puts("}");
  content_asset_release(asset);
}

static int is_pak(const char* place) {
  const char* dot = strrchr(place, '.');
  return dot != NULL && strlen(dot) == 4 && tolower((unsigned char)dot[1]) == 'p' &&
         tolower((unsigned char)dot[2]) == 'a' && tolower((unsigned char)dot[3]) == 'k';
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fputs("usage: inspect PAK|HOST:PORT, or on Linux the folder of a daemon's project\n", stderr);
    return 2;
  }
  if (content_api_version() < CONTENT_API_VERSION) {
    fprintf(stderr, "the library, %s, is older than this program's headers\n", content_version());
    return 2;
  }
  loader = content_loader_create();
  check(is_pak(argv[1]) ? content_loader_add_pak(loader, argv[1], NULL)
                        : content_loader_add_daemon(loader, argv[1], NULL, NULL));
  check(content_loader_list(loader, "/", 1, print_asset, NULL));
  content_loader_destroy(loader);
  return 0;
}
