#ifndef CONTENT_COOKER_IMPORTERS_MESH_SKELETON_PARTS_H_
#define CONTENT_COOKER_IMPORTERS_MESH_SKELETON_PARTS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "cooker/importers/mesh/draft.h"
#include "cooker/importers/mesh/shared_rig.h"
#include "cooker/importers/mesh/source_model.h"

namespace content {

// Adds a skeleton for each skin that has joints. Returns a handle, or none, for each skin.
absl::StatusOr<std::vector<AssetHandle>> AddSkeletonParts(const SourceModel& model,
                                                          const RigBinding& rig, Draft& draft);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_SKELETON_PARTS_H_
