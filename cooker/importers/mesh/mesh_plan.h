// What the settings make of a model's meshes and nodes, before any is cooked.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_MESH_PLAN_H_
#define CONTENT_COOKER_IMPORTERS_MESH_MESH_PLAN_H_

#include <optional>
#include <vector>

#include "cooker/importers/mesh/bake.h"
#include "cooker/importers/mesh/refit.h"

namespace content {

struct AuthoredLevel {
  uint32_t mesh = 0;
  Refit refit;  // Into the space and the skin of the mesh that it is a level of.
};

struct MeshPlan {
  Conversion conversion;
  std::vector<AuthoredLevel> levels;
  Refit refit;           // Onto a shared rig. It applies to the levels too.
  bool is_drawn = true;  // Otherwise it is only a collider, or a level of another.
};

struct NodeRole {
  CollisionShape collision = CollisionShape::kNone;
  uint32_t collision_mesh = 0;
  bool is_socket = false;
  bool is_hidden = false;
};

// Each list matches the model's.
struct ModelPlan {
  std::vector<MeshPlan> meshes;
  std::vector<NodeRole> roles;
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_MESH_PLAN_H_
