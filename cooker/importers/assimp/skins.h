#ifndef CONTENT_COOKER_IMPORTERS_ASSIMP_SKINS_H_
#define CONTENT_COOKER_IMPORTERS_ASSIMP_SKINS_H_

#include <map>
#include <vector>

#include "cooker/importers/assimp/nodes.h"

struct aiMesh;

namespace content::assimp {

// The skin of one node's meshes. A vertex that no joint moves follows the node itself.
class SkinReader {
 public:
  SkinReader(const Tree& tree, uint32_t node, const std::vector<const aiMesh*>& meshes);

  // It has no joints if the meshes are not skinned. It is complete after the last Influences().
  const SourceSkin& skin() const { return skin_; }

  // Joints and weights: the eight heaviest of each vertex, in one or two sets.
  std::vector<SourceAttribute> Influences(const aiMesh& mesh);

 private:
  uint32_t Joint(uint32_t node, const std::array<float, 16>& inverse_bind);

  uint32_t node_;
  SourceSkin skin_;
  std::map<uint32_t, uint32_t> by_node_;
  std::map<std::string_view, uint32_t> by_name_;
};

}  // namespace content::assimp

#endif  // CONTENT_COOKER_IMPORTERS_ASSIMP_SKINS_H_
