#ifndef CONTENT_COOKER_IMPORTERS_ASSIMP_CLIPS_H_
#define CONTENT_COOKER_IMPORTERS_ASSIMP_CLIPS_H_

#include "cooker/importers/assimp/nodes.h"

namespace content::assimp {

// Adds the animations, with linear keys. The meshes must have been read.
absl::Status ReadClips(const Loaded& loaded, const Tree& tree, SourceModel& model);

}  // namespace content::assimp

#endif  // CONTENT_COOKER_IMPORTERS_ASSIMP_CLIPS_H_
