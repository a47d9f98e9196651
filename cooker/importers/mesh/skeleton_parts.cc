#include "cooker/importers/mesh/skeleton_parts.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

absl::StatusOr<Skeleton> SkeletonOf(const SourceSkin& skin, const SourceModel& model,
                                    const std::vector<int32_t>& parents,
                                    const NodeIdentities& identities) {
  // For each node met so far, the joint that it is, or else the nearest one above it.
  std::unordered_map<int32_t, int32_t> nearest = {{-1, -1}};
  for (size_t i = 0; i < skin.joints.size(); ++i) nearest.try_emplace(skin.joints[i], i);
  Skeleton skeleton;
  for (size_t i = 0; i < skin.joints.size(); ++i) {
    const uint32_t node = skin.joints[i];
    int32_t above = parents[node];
    while (!nearest.contains(above)) above = parents[above];
    const int32_t parent = nearest[above];
    for (int32_t at = parents[node]; at != above; at = parents[at]) nearest[at] = parent;

    const std::array<float, 16>& bind = skin.inverse_binds[i];
    if (!std::all_of(bind.begin(), bind.end(), [](float value) { return std::isfinite(value); }))
      return ContentError("invalid-transform", Cat(NodeLabel(model, node),
                                                   " has a bind pose that is NaN, infinite or too "
                                                   "large once scaled; bind the skin again"));
    skeleton.joints.push_back({CleanName(model.nodes[node].name, ""), identities.GuidOf(node),
                               parent, model.nodes[node].transform, bind});
  }
  return skeleton;
}

}  // namespace

absl::StatusOr<std::vector<AssetHandle>> AddSkeletonParts(const SourceModel& model,
                                                          const RigBinding& rig, Draft& draft) {
  const std::vector<PartName> names = draft.names.ClaimFor(model.skins, "Skeleton", ".skeleton");
  const std::vector<int32_t> parents = ParentsOf(model);
  std::vector<AssetHandle> handles(names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    if (const auto shared = rig.skeletons.find(i); shared != rig.skeletons.end()) {
      handles[i] = shared->second;
      continue;
    }
    if (model.skins[i].joints.empty()) continue;
    ASSIGN_OR_RETURN(const Skeleton skeleton,
                     SkeletonOf(model.skins[i], model, parents, draft.nodes));
    handles[i] =
        draft.AddPart(AssetType::kSkeleton,
                      {.part = {names[i].file, draft.contents.skins[i], names[i].positional},
                       .descriptor = EncodeSkeleton(skeleton)});
  }
  return handles;
}

}  // namespace content
