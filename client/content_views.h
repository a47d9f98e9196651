// What is in each type of asset, for C. content.h gives the rules, and docs/engine.md the meanings.
//
// A call on an asset of another type is CONTENT_FAILED. A `resource` is an index for
// content_asset_get_resource. Text is UTF-8, and JSON is "" where there is none.

#ifndef CONTENT_CLIENT_CONTENT_VIEWS_H_
#define CONTENT_CLIENT_CONTENT_VIEWS_H_

#include "client/content.h"

// NOLINTBEGIN(readability-identifier-naming)
#ifdef __cplusplus
extern "C" {
#endif

enum {
  CONTENT_TYPE_TEXTURE = 1,
  CONTENT_TYPE_MESH = 2,
  CONTENT_TYPE_MATERIAL = 3,
  CONTENT_TYPE_MATERIAL_INSTANCE = 7,
  CONTENT_TYPE_MODEL = 9,
  CONTENT_TYPE_MODEL_NODES = 64,
  CONTENT_TYPE_SKELETON = 65,
  CONTENT_TYPE_CLIP = 66,
  CONTENT_TYPE_SCENE = 67,
  CONTENT_TYPE_RAW = 68,
  CONTENT_TYPE_DATA = 69,
  CONTENT_TYPE_SPRITES = 70,
  CONTENT_TYPE_COMPRESSED_CLIP = 71
};

// As contentctl prints them; "" for an unknown number.
const char* content_type_name(uint32_t type);
const char* content_format_name(uint32_t format);

// Textures. The one resource holds the mips.

enum {
  CONTENT_FORMAT_R8 = 3,
  CONTENT_FORMAT_RGBA8 = 30,
  CONTENT_FORMAT_RGBA8_SRGB = 31,
  CONTENT_FORMAT_RGBA16F = 39,
  CONTENT_FORMAT_BC1 = 50,
  CONTENT_FORMAT_BC1_SRGB = 51,
  CONTENT_FORMAT_BC3 = 54,
  CONTENT_FORMAT_BC3_SRGB = 55,
  CONTENT_FORMAT_BC4 = 56,
  CONTENT_FORMAT_BC5 = 58,
  CONTENT_FORMAT_BC7 = 62,
  CONTENT_FORMAT_BC7_SRGB = 63,
  CONTENT_FORMAT_KTX2_FILE = 128,
  CONTENT_FORMAT_DDS_FILE = 129,
  CONTENT_FORMAT_ASTC_4X4 = 130,
  CONTENT_FORMAT_ASTC_4X4_SRGB = 131,
  CONTENT_FORMAT_ASTC_6X6 = 132,
  CONTENT_FORMAT_ASTC_6X6_SRGB = 133,
  CONTENT_FORMAT_ASTC_8X8 = 134,
  CONTENT_FORMAT_ASTC_8X8_SRGB = 135,
  CONTENT_FORMAT_R16 = 7,
  CONTENT_FORMAT_RGBA16 = 37,
  CONTENT_FORMAT_RGB9E5 = 49,
  CONTENT_FORMAT_BC2 = 52,
  CONTENT_FORMAT_BC2_SRGB = 53,
  CONTENT_FORMAT_BC6H = 60
};
enum { CONTENT_USAGE_COLOR, CONTENT_USAGE_NORMAL, CONTENT_USAGE_LINEAR };
enum { CONTENT_SHAPE_2D, CONTENT_SHAPE_ARRAY, CONTENT_SHAPE_CUBE, CONTENT_SHAPE_VOLUME };

typedef struct {
  uint32_t size;
  uint32_t width;
  uint32_t height;
  uint32_t format;
  uint32_t usage;
  uint32_t mip_count;  // 0 for a whole file.
  uint32_t first_mip;  // The largest that is in memory.
  uint32_t block_side;
  uint32_t shape;
  uint32_t layer_count;  // Faces or slices too. A volume has half as many in each next mip.
  uint32_t filter;       // 0 for linear, 1 for nearest.
  uint32_t is_premultiplied;
  uint32_t is_prefiltered;
  const float* irradiance;  // The RGB of nine spherical harmonics, or null.
} content_texture;

typedef struct {
  uint32_t size;
  uint32_t width;
  uint32_t height;
  uint32_t row_bytes;   // Of one row of texels or blocks.
  content_bytes bytes;  // Empty if it is not in memory.
} content_mip;

int content_get_texture(const content_asset* asset, content_texture* out);
// With all its layers, one after another.
int content_get_mip(const content_asset* asset, size_t level, content_mip* out);
// One face, layer or slice of it.
int content_get_layer(const content_asset* asset, size_t level, size_t layer, content_mip* out);

// Atlases. Sprites are in the order of their names, and in texels from the top left.

typedef struct {
  uint32_t size;
  uint32_t page_number;
  const char* name;
  content_key page;
  uint32_t x;
  uint32_t y;
  uint32_t width;
  uint32_t height;
  uint32_t left;  // What was trimmed there.
  uint32_t top;
  uint32_t original_width;
  uint32_t original_height;
  float pivot[2];  // As shares of the original size.
} content_sprite;

int content_get_sprite(const content_asset* asset, size_t index, content_sprite* out);
int content_find_sprite(const content_asset* asset, const char* name, content_sprite* out);

// Meshes.

enum { CONTENT_POINTS, CONTENT_LINES, CONTENT_TRIANGLES };
enum {
  CONTENT_POSITION,
  CONTENT_NORMAL,
  CONTENT_TANGENT,
  CONTENT_TEXCOORD,
  CONTENT_COLOR,
  CONTENT_JOINTS,
  CONTENT_WEIGHTS
};
enum {
  CONTENT_FLOAT32,
  CONTENT_UINT16,
  CONTENT_UINT8,
  CONTENT_UNORM16,
  CONTENT_SNORM16,
  CONTENT_UNORM8,
  CONTENT_SNORM8
};

enum {
  CONTENT_COLLISION_NONE,
  CONTENT_COLLISION_CONVEX,
  CONTENT_COLLISION_BOX,
  CONTENT_COLLISION_SPHERE,
  CONTENT_COLLISION_CAPSULE,
  CONTENT_COLLISION_TRIANGLES
};

typedef struct {
  uint32_t size;
  uint32_t submesh_count;
  uint32_t morph_target_count;
  float min[3];
  float max[3];
  uint32_t collision;  // With one, it is not for drawing.
  uint32_t pads_indices;
  uint32_t has_authored_lods;
} content_mesh;

typedef struct {
  uint32_t size;
  uint32_t topology;
  uint32_t index_size;
  uint32_t vertex_count;
  uint32_t lod_count;  // With level 0, the full submesh.
  uint32_t first_lod;  // The finest that is in memory.
  float min[3];
  float max[3];
  // Meshlets are of level 0. docs/formats.md has their elements, as a shader declares them.
  uint32_t meshlet_count;
  uint32_t meshlet_resource;
  uint32_t meshlet_vertex_resource;
  uint32_t meshlet_triangle_resource;
  uint32_t meshlets_are_cullable;
} content_submesh;

typedef struct {
  uint32_t size;
  uint32_t index_count;
  uint32_t resource;
  float error;  // In metres.
} content_lod;

typedef struct {
  uint32_t size;
  uint32_t resource;
  uint32_t stride;
  uint32_t attribute_count;
} content_vertex_buffer;

// A component's value is value_offset + value_scale * what the GPU reads.
typedef struct {
  uint32_t size;
  uint32_t semantic;
  uint32_t set;
  uint32_t type;
  uint32_t components;
  uint32_t offset;
  uint32_t is_quantised;
  float value_offset[4];
  float value_scale[4];
  float error;
} content_attribute;

typedef struct {
  uint32_t size;
  float weight;
  const char* name;
} content_morph_target;

int content_get_mesh(const content_asset* asset, content_mesh* out);
int content_get_submesh(const content_asset* asset, size_t submesh, content_submesh* out);
int content_get_lod(const content_asset* asset, size_t submesh, size_t level, content_lod* out);
// Buffer 0 is the vertices, and buffer 1 + n what morph target n adds to them.
int content_get_vertex_buffer(const content_asset* asset, size_t submesh, size_t buffer,
                              content_vertex_buffer* out);
int content_get_attribute(const content_asset* asset, size_t submesh, size_t buffer, size_t index,
                          content_attribute* out);
int content_get_morph_target(const content_asset* asset, size_t index, content_morph_target* out);

// Materials, and instances, which hold their parents' values too.

enum { CONTENT_ALPHA_OPAQUE, CONTENT_ALPHA_MASK, CONTENT_ALPHA_BLEND };
enum {
  CONTENT_PARAMETER_FLOAT,
  CONTENT_PARAMETER_BOOL,
  CONTENT_PARAMETER_TEXT,
  CONTENT_PARAMETER_INTEGER,
  CONTENT_PARAMETER_ASSET
};
enum { CONTENT_WRAP_REPEAT, CONTENT_WRAP_CLAMP, CONTENT_WRAP_MIRROR };
enum { CONTENT_FILTER_LINEAR, CONTENT_FILTER_NEAREST, CONTENT_FILTER_NONE };

typedef struct {
  uint32_t size;
  uint32_t alpha_mode;
  const char* shader;
  const char* extras;
  content_key parent;
  float alpha_cutoff;
  uint32_t is_double_sided;
  uint32_t parameter_count;
  uint32_t binding_count;
} content_material;

typedef struct {
  uint32_t size;
  uint32_t type;
  const char* name;
  const char* text;
  content_key asset;
  const float* numbers;  // A bool is one 0 or 1.
  uint32_t number_count;
} content_parameter;

typedef struct {
  uint32_t size;
  uint32_t uv_set;
  const char* name;
  content_key texture;
  uint32_t wrap_u;
  uint32_t wrap_v;
  uint32_t magnify;
  uint32_t minify;
  uint32_t mip;
  // Texture coordinates are scaled, rotated, and then offset.
  float offset[2];
  float rotation;
  float scale[2];
} content_binding;

int content_get_material(const content_asset* asset, content_material* out);
int content_get_parameter(const content_asset* asset, size_t index, content_parameter* out);
int content_get_binding(const content_asset* asset, size_t index, content_binding* out);

// Scenes and models alike. Parents come first. A model's companion has the same nodes, without
// their parents, transforms and meshes.

enum { CONTENT_LIGHT_POINT, CONTENT_LIGHT_DIRECTIONAL, CONTENT_LIGHT_SPOT };

typedef struct {
  uint32_t size;
  uint32_t node_count;
  const char* environment;
  uint32_t clip_count;  // Those that animate its nodes.
} content_scene;

typedef struct {
  uint32_t size;
  int32_t parent;  // Or -1.
  const char* name;
  const char* extras;
  uint64_t guid;
  int32_t instance;  // The node whose instance it is a part of, or -1.
  float translation[3];
  float rotation[4];  // XYZW
  float scale[3];
  content_key prototype;  // It is flattened into these nodes, and not loaded.
  content_key mesh;
  uint32_t material_count;  // One for each submesh.
  uint32_t casts_shadows;
  uint32_t has_camera;
  uint32_t has_light;
  content_key skeleton;
  uint32_t joint_count;
  const uint32_t* joint_nodes;
  const float* morph_weights;
  uint32_t morph_weight_count;  // 0 for the mesh's own.
  uint32_t collision;
  content_key collision_mesh;
  uint32_t is_socket;
  uint32_t is_hidden;
} content_node;

typedef struct {
  uint32_t size;
  uint32_t is_orthographic;
  float fov_y;
  float half_height;
  float aspect;  // 0 for the viewport's.
  float z_near;
  float z_far;  // 0 for no limit.
} content_camera;

typedef struct {
  uint32_t size;
  uint32_t kind;
  float color[3];
  float intensity;
  float range;  // 0 for no limit.
  float inner_angle;
  float outer_angle;
} content_light;

int content_get_scene(const content_asset* asset, content_scene* out);
int content_get_scene_clip(const content_asset* asset, size_t index, content_key* out);
int content_get_node(const content_asset* asset, size_t node, content_node* out);
int content_get_node_material(const content_asset* asset, size_t node, size_t submesh,
                              content_key* out);
// CONTENT_NOT_FOUND where the node has none.
int content_get_camera(const content_asset* asset, size_t node, content_camera* out);
int content_get_light(const content_asset* asset, size_t node, content_light* out);

// Skeletons and clips.

enum {
  CONTENT_ANIMATES_TRANSLATION,
  CONTENT_ANIMATES_ROTATION,
  CONTENT_ANIMATES_SCALE,
  CONTENT_ANIMATES_WEIGHTS
};
enum { CONTENT_KEYS_LINEAR, CONTENT_KEYS_STEP, CONTENT_KEYS_CUBIC };

typedef struct {
  uint32_t size;
  uint32_t joint_count;
} content_skeleton;

typedef struct {
  uint32_t size;
  int32_t parent;  // Or -1. It may come later.
  const char* name;
  uint64_t node_guid;
  float translation[3];  // At rest.
  float rotation[4];
  float scale[3];
  float inverse_bind[16];  // By column.
} content_joint;

typedef struct {
  uint32_t size;
  uint32_t channel_count;
  const char* name;
  float duration;
  uint32_t loops;
  uint32_t event_count;
  uint32_t has_root_motion;
  float error;  // Of a compressed one, in metres.
} content_clip;

typedef struct {
  uint32_t size;
  float time;
  const char* name;
} content_event;

typedef struct {
  uint32_t size;
  uint32_t property;
  const char* node_name;
  uint64_t node_guid;
  uint32_t interpolation;
  uint32_t components;
  uint32_t key_count;
  const float* times;   // These two are null in a compressed clip.
  const float* values;  // A cubic key has three: the tangent in, the value, and the tangent out.
} content_channel;

int content_get_skeleton(const content_asset* asset, content_skeleton* out);
int content_get_joint(const content_asset* asset, size_t index, content_joint* out);
int content_get_clip(const content_asset* asset, content_clip* out);
int content_get_channel(const content_asset* asset, size_t index, content_channel* out);
int content_get_event(const content_asset* asset, size_t index, content_event* out);

// Playing a clip of either type, as docs/animation.md shows. A pose has a transform for each node
// of a scene or a model, and a matrix is 16 floats by column. None of these allocates, but for a
// failure and the first call with a handle of a model. Each count must be the true one.

// It is an element of arrays, so it has no size and never grows.
typedef struct {
  float translation[3];
  float rotation[4];
  float scale[3];
} content_transform;

int content_get_rest_pose(const content_asset* scene, content_transform pose[], size_t node_count);
// Finds each channel's node, or -1, within the instance at that node; or with -1 among the scene's
// own. CONTENT_NOT_FOUND if no channel has one.
int content_bind_clip(const content_asset* clip, const content_asset* scene, int32_t instance,
                      int32_t targets[], size_t channel_count);
// Sets what the clip animates, and leaves the rest of the pose as it is.
int content_sample_clip(const content_asset* clip, float time, const int32_t targets[],
                        size_t channel_count, content_transform pose[], size_t node_count);
int content_sample_weights(const content_asset* clip, size_t channel, float time, float weights[],
                           size_t weight_count);
// How far the model has moved since time 0, over any number of loops.
int content_sample_root_motion(const content_asset* clip, float time, content_transform* out);
// A share of 0 gives `from`, and 1 gives `to`. `blend` may be either.
int content_blend_poses(const content_transform from[], const content_transform to[], float share,
                        content_transform blend[], size_t node_count);
// From each node's space to the scene's.
int content_pose_to_matrices(const content_asset* scene, const content_transform pose[],
                             float matrices[], size_t node_count);
// For each joint of that node's skin, from the mesh's space to the scene's.
int content_skinning_matrices(const content_asset* scene, size_t node, const float matrices[],
                              size_t node_count, float skinning[], size_t joint_count);

// A raw asset's file, and a data asset's JSON, which is followed by a NUL.
int content_get_raw(const content_asset* asset, content_bytes* out);
int content_get_data(const content_asset* asset, content_bytes* out);

#ifdef __cplusplus
}
#endif
// NOLINTEND(readability-identifier-naming)

#endif  // CONTENT_CLIENT_CONTENT_VIEWS_H_
