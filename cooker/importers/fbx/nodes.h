// The hierarchy, and each node's transform at rest.

#ifndef CONTENT_COOKER_IMPORTERS_FBX_NODES_H_
#define CONTENT_COOKER_IMPORTERS_FBX_NODES_H_

#include <map>
#include <optional>
#include <vector>

#include "cooker/importers/fbx/document.h"
#include "cooker/importers/fbx/rotation.h"
#include "cooker/importers/mesh/source_model.h"

namespace content::fbx {

// The properties that a node's transform is made from.
enum Part : uint8_t {
  kTranslation,
  kRotation,
  kScale,
  kPreRotation,
  kPostRotation,
  kRotationOffset,
  kRotationPivot,
  kScalingOffset,
  kScalingPivot,
  kPartCount,
};
inline constexpr std::string_view kPartNames[kPartCount] = {
    "Lcl Translation", "Lcl Rotation",  "Lcl Scaling",   "PreRotation", "PostRotation",
    "RotationOffset",  "RotationPivot", "ScalingOffset", "ScalingPivot"};
using Parts = std::array<glm::dvec3, kPartCount>;

// Node i here is node i of the SourceModel, which may have more at its end.
struct Node {
  const Object* model = nullptr;
  std::optional<uint32_t> parent;
  Parts rest;
  int order = 0;
  bool has_rotation_space = true;  // Whether its pre- and post-rotation count.
  glm::dmat4 geometric{1};         // Moves its meshes, and not its children.
  glm::dquat aim{1, 0, 0, 0};      // Turns -Z to where its camera or light points.

  // In glTF a parent's scale is along the parent's axes. A node may instead have it along its own,
  // or ignore it. Then it undoes that scale, and multiplies its own by that of `scale_source`.
  bool undoes_parent_scale = false;
  std::optional<uint32_t> scale_source;
  bool is_undone = false;  // By a child.
  // A node of the SourceModel, just above this one, that does the undoing where that would shear.
  std::optional<uint32_t> helper;
};

struct Hierarchy {
  std::vector<Node> nodes;  // Parents come first.
  std::map<const Object*, uint32_t> positions;
};

// Adds the model's nodes, with all but their transforms and meshes.
absl::StatusOr<Hierarchy> ReadNodes(Document& document, SourceModel& model);

}  // namespace content::fbx

#endif  // CONTENT_COOKER_IMPORTERS_FBX_NODES_H_
