#ifndef CONTENT_COOKER_IMPORTERS_MESH_CLIP_PARTS_H_
#define CONTENT_COOKER_IMPORTERS_MESH_CLIP_PARTS_H_

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "cooker/importers/mesh/draft.h"
#include "cooker/importers/mesh/mesh_parts.h"
#include "cooker/importers/mesh/shared_rig.h"
#include "cooker/importers/mesh/source_model.h"

namespace content {

// For each node, the clips that animate it.
using NodeClips = std::vector<std::vector<AssetHandle>>;

// Adds a clip for each animation, or as the settings say. A channel that cannot be played is left
// out with a warning. An animation with no channel left makes no clip.
absl::StatusOr<NodeClips> AddClipParts(const SourceModel& model, std::span<const MeshPart> meshes,
                                       const RigBinding& rig, const ModelSettings& settings,
                                       Draft& draft);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_CLIP_PARTS_H_
