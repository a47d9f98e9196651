// What an FBX file says and assimp loses or gets wrong: the materials of each instance, bind
// matrices, the weights of blend shapes, lenses, and which properties are the user's.

#ifndef CONTENT_COOKER_IMPORTERS_ASSIMP_FBX_FACTS_H_
#define CONTENT_COOKER_IMPORTERS_ASSIMP_FBX_FACTS_H_

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "format/model_nodes.h"

namespace content::assimp {

struct FbxCluster {
  uint32_t joint = 0;                    // A position in FbxFacts::nodes.
  std::array<float, 16> inverse_bind{};  // By column.
};

struct FbxShapeChannel {
  std::string name;
  float weight = 0;
  size_t shapes = 0;                // All but the last are in-betweens.
  std::vector<std::string> labels;  // What assimp may call the last.
};

struct FbxNode {
  std::vector<std::string> materials;  // By slot.
  std::vector<FbxCluster> clusters;
  std::vector<FbxShapeChannel> shape_channels;
  std::optional<Camera> camera;  // It looks along +X.
  std::optional<Light> light;    // It shines along -Y.
  std::string extras;
  std::array<bool, 3> has_translation_curve{};  // By axis, in any take.
  std::array<bool, 3> has_scale_curve{};
  bool shares_geometry = false;       // With an earlier node.
  bool ignores_parent_scale = false;  // Maya's segment scale compensation.
};

struct FbxFacts {
  std::vector<FbxNode> nodes;  // Depth first, as assimp has them.
  double metres_per_unit = 1;
  std::array<float, 9> to_y_up = {1, 0, 0, 0, 1, 0, 0, 0, 1};
  bool from_blender = false;
};

// Safe on any input.
absl::StatusOr<FbxFacts> ReadFbxFacts(std::string_view file);

}  // namespace content::assimp

#endif  // CONTENT_COOKER_IMPORTERS_ASSIMP_FBX_FACTS_H_
