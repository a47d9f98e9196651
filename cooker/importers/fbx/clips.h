#ifndef CONTENT_COOKER_IMPORTERS_FBX_CLIPS_H_
#define CONTENT_COOKER_IMPORTERS_FBX_CLIPS_H_

#include <map>

#include "cooker/importers/fbx/nodes.h"
#include "cooker/importers/fbx/shapes.h"
#include "cooker/importers/fbx/take.h"

namespace content::fbx {

// Gives each node its transform at rest, and a helper if it needs one there or in any take.
absl::Status PlaceNodes(const Takes& takes, Document& document, Hierarchy& hierarchy,
                        SourceModel& model);

// One clip for each take that moves a node or a blend shape. `shapes` is by node.
absl::Status ReadClips(const Takes& takes, const Hierarchy& hierarchy,
                       const std::map<uint32_t, Shapes>& shapes, Document& document,
                       SourceModel& model);

}  // namespace content::fbx

#endif  // CONTENT_COOKER_IMPORTERS_FBX_CLIPS_H_
