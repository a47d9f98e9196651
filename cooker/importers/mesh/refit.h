// Moves a cooked primitive into another mesh's space, or onto another skin.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_REFIT_H_
#define CONTENT_COOKER_IMPORTERS_MESH_REFIT_H_

#include <optional>
#include <set>
#include <vector>

#include "cooker/importers/clip/node_tree.h"
#include "cooker/importers/mesh/streams.h"

namespace content {

struct Refit {
  std::optional<glm::dmat4> matrix;
  std::vector<uint32_t> joints;  // The new number of each. Empty for no change.

  // Leaves it out if it changes next to nothing, or is not finite.
  void SetMatrix(const glm::dmat4& change);
  void Apply(Primitive& primitive) const;
};

// The numbers of those that have a weight on some vertex.
std::set<uint32_t> JointsUsedBy(const SourceModel& model, const SourceMesh& mesh);

// With it, a mesh bends on `to` as it did on `from`. Nothing if `to` lacks one of the joints that
// are used, or was bound in another pose.
std::optional<Refit> FitToSkin(const SourceSkin& from, const std::set<uint32_t>& used,
                               const SourceSkin& to);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_REFIT_H_
