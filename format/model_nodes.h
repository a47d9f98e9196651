// A Model's companion: for each of its nodes, what the Model blob has no room for.

#ifndef CONTENT_FORMAT_MODEL_NODES_H_
#define CONTENT_FORMAT_MODEL_NODES_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "format/blob.h"
#include "format/mesh.h"

namespace content {

enum class Projection : uint8_t { kPerspective, kOrthographic };

// Looks down -Z, with +Y up.
struct Camera {
  Projection projection = Projection::kPerspective;
  float fov_y = 0;        // Perspective: radians.
  float half_height = 0;  // Orthographic: metres.
  float aspect = 0;       // Width over height; 0 for the viewport's.
  float z_near = 0;
  float z_far = 0;  // 0 for no limit.

  void Fields(auto& f) { f(projection, fov_y, half_height, aspect, z_near, z_far); }
};

enum class LightKind : uint8_t { kPoint, kDirectional, kSpot };

// As in KHR_lights_punctual: it shines down -Z, in candela, or in lux if it is directional.
struct Light {
  LightKind kind = LightKind::kPoint;
  std::array<float, 3> color = {1, 1, 1};
  float intensity = 1;
  float range = 0;        // 0 for no limit.
  float inner_angle = 0;  // A spot's, in radians from its axis.
  float outer_angle = 0;

  void Fields(auto& f) { f(kind, color, intensity, range, inner_angle, outer_angle); }
};

struct NodeSkin {
  uint32_t skeleton = 0;        // A position in references.handles.
  std::vector<uint32_t> nodes;  // The node of each of its joints.

  void Fields(auto& f) { f(skeleton, nodes); }
};

struct Collider {
  CollisionShape shape = CollisionShape::kTriangles;
  uint32_t mesh = 0;  // A position in references.handles.

  void Fields(auto& f) { f(shape, mesh); }
};

struct NodeDetails {
  std::string name;
  Guid guid;  // Unique among the nodes of one instance.
  // The node whose instance this one is part of, or -1. Following it gives the chain of GUIDs.
  int32_t instance = -1;
  uint32_t prototype = kNoReference;  // What it instances: a position in references.handles.
  bool casts_shadows = true;
  std::optional<Camera> camera;
  std::optional<Light> light;
  std::optional<NodeSkin> skin;
  std::vector<float> morph_weights;  // Empty for the mesh's own.
  std::string extras;                // JSON, or empty. Each "$ref" in it is a key of the handles.

  std::optional<Collider> collider;
  bool is_socket = false;
  bool is_hidden = false;  // The artist hid it. Its children each say so for themselves.

  void Fields(auto& f) {
    f(name, guid, instance, prototype, casts_shadows, camera, light, skin, morph_weights, extras);
  }
};

struct ModelNodes {
  References references;           // Also the clips that animate these nodes.
  std::vector<NodeDetails> nodes;  // In the Model's order.

  void Description(auto& /*f*/) {}
  void Body(auto& f) { f(nodes); }
};

std::string EncodeModelNodes(const ModelNodes& nodes);
absl::StatusOr<ModelNodes> DecodeModelNodes(std::string_view bytes);

absl::Status CheckNodeDetails(const References& references, const std::vector<NodeDetails>& nodes);

// A node's identity: the GUIDs of the nodes that instance it, outermost first, and then its own.
std::vector<Guid> GuidChain(const std::vector<NodeDetails>& nodes, size_t node);

}  // namespace content

#endif  // CONTENT_FORMAT_MODEL_NODES_H_
