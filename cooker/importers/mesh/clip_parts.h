#ifndef CONTENT_COOKER_IMPORTERS_MESH_CLIP_PARTS_H_
#define CONTENT_COOKER_IMPORTERS_MESH_CLIP_PARTS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "cooker/importers/mesh/draft.h"
#include "cooker/importers/mesh/source_model.h"

namespace content {

// For each node, the clips that animate it.
using NodeClips = std::vector<std::vector<AssetHandle>>;

// Adds a clip for each animation. A channel that cannot be played is left out with a warning. An
// animation with no channel left makes no clip.
absl::StatusOr<NodeClips> AddClipParts(const SourceModel& model, Draft& draft);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_CLIP_PARTS_H_
