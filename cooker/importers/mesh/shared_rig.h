// Binds a model's clips and skins to another model's skeleton. An importer knows no GUID or key, so
// its result says which nodes and skeletons are the rig's, and link puts those in.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_SHARED_RIG_H_
#define CONTENT_COOKER_IMPORTERS_MESH_SHARED_RIG_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cooker/importers/mesh/draft.h"
#include "cooker/importers/mesh/mesh_plan.h"

namespace content {

struct RigBinding {
  std::map<size_t, AssetHandle> skeletons;  // By each skin that has one of the rig's.
  std::optional<AssetHandle> of_clips;
};

// Joints take the rig's names. Each clip holds those that it does not animate as the file has them,
// where the rig rests otherwise. A skin that fits one of the rig's becomes that, and the model
// gets the joints that it then lacks.
absl::StatusOr<RigBinding> BindToRig(const Rig& rig, SourceModel& model, ModelPlan& plan,
                                     Draft& draft);

// The part that stands for a skeleton of the rig, by its position there.
std::string RigSkeletonPart(size_t skin);
// By positions in ImportResult::nodes, those of the rig's.
std::map<uint32_t, uint32_t> FindRigNodes(const std::vector<std::string>& findings);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_SHARED_RIG_H_
