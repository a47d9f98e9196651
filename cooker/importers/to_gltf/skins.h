#ifndef CONTENT_COOKER_IMPORTERS_TO_GLTF_SKINS_H_
#define CONTENT_COOKER_IMPORTERS_TO_GLTF_SKINS_H_

#include <map>
#include <vector>

#include "cooker/importers/mesh/source_model.h"
#include "cooker/importers/to_gltf/left_out.h"

namespace content {

// A weight, and a joint of the skin.
using Influence = std::pair<float, uint32_t>;

// The skin of one node's meshes. A vertex that no joint moves follows the node itself.
class SkinBuilder {
 public:
  explicit SkinBuilder(uint32_t node) : node_(node) {}

  bool empty() const { return skin_.joints.empty(); }
  // A node keeps the matrix that it was first given, by column.
  uint32_t Joint(uint32_t node, const std::array<float, 16>& inverse_bind);

  // Joints and weights: the eight heaviest of each vertex, in one or two sets.
  std::vector<SourceAttribute> Attributes(std::vector<std::vector<Influence>> vertices,
                                          const SourceModel& model, LeftOut& left_out);

  // Gives it to the node, unless it is empty. Equal skins are one.
  using Known = std::map<std::string, uint32_t>;
  void AddTo(SourceModel& model, Known& known);

 private:
  uint32_t node_;
  SourceSkin skin_;
  std::map<uint32_t, uint32_t> joints_;
};

inline constexpr std::array<float, 16> kIdentityMatrix = {1, 0, 0, 0, 0, 1, 0, 0,
                                                          0, 0, 1, 0, 0, 0, 0, 1};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TO_GLTF_SKINS_H_
