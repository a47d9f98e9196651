// Takes a model's travel out of its clip, so that the game can move the model instead.

#ifndef CONTENT_COOKER_IMPORTERS_CLIP_ROOT_MOTION_H_
#define CONTENT_COOKER_IMPORTERS_CLIP_ROOT_MOTION_H_

#include <optional>
#include <vector>

#include "cooker/importers/clip/node_tree.h"
#include "cooker/importers/clip/track.h"
#include "cooker/importers/importer.h"

namespace content {

// The highest node whose position the tracks change, or else the highest that they turn.
std::optional<uint32_t> FindMovingRoot(const NodeTree& tree, const std::vector<Track>& tracks);

// Moving the model by the keys while it plays the changed tracks gives the motion that it had. The
// root then stays where it starts, along those axes.
std::vector<RootKey> TakeOutRootMotion(const NodeTree& tree, uint32_t root, const RootAxes& axes,
                                       std::vector<Track>& tracks);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_CLIP_ROOT_MOTION_H_
