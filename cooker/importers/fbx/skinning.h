// All the skins of one node's geometries, as one.

#ifndef CONTENT_COOKER_IMPORTERS_FBX_SKINNING_H_
#define CONTENT_COOKER_IMPORTERS_FBX_SKINNING_H_

#include <map>
#include <vector>

#include "cooker/importers/fbx/geometry.h"
#include "cooker/importers/fbx/nodes.h"
#include "cooker/importers/to_gltf/skins.h"

namespace content::fbx {

class Skinning {
 public:
  Skinning(uint32_t node, const Hierarchy& hierarchy, Document& document)
      : node_(node), hierarchy_(hierarchy), document_(document), builder_(node) {}

  // For every geometry, before the rest.
  absl::Status AddJoints(const Object& geometry);
  bool empty() const { return builder_.empty(); }

  // Joints and weights for each vertex; nothing if the node has no skin.
  absl::StatusOr<std::vector<SourceAttribute>> Influences(const Object& object,
                                                          const Geometry& geometry,
                                                          const SourceModel& model);

  void AddTo(SourceModel& model, SkinBuilder::Known& known);

 private:
  struct Cluster {
    const Record* record;
    uint32_t joint;
  };

  absl::Status AddCluster(const Object& cluster, std::vector<Cluster>& clusters);
  absl::Status ReportMethod(const Record& skin);

  const uint32_t node_;
  const Hierarchy& hierarchy_;
  Document& document_;
  SkinBuilder builder_;
  std::map<const Object*, std::vector<Cluster>> clusters_;   // By geometry.
  std::map<uint32_t, std::array<float, 16>> inverse_binds_;  // By node.
};

}  // namespace content::fbx

#endif  // CONTENT_COOKER_IMPORTERS_FBX_SKINNING_H_
