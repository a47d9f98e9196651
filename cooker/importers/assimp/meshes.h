#ifndef CONTENT_COOKER_IMPORTERS_ASSIMP_MESHES_H_
#define CONTENT_COOKER_IMPORTERS_ASSIMP_MESHES_H_

#include "cooker/importers/assimp/nodes.h"

namespace content::assimp {

// Gives each node its mesh and skin, and adds the materials that those use.
absl::Status ReadMeshes(const Loaded& loaded, const Tree& tree, SourceModel& model);

}  // namespace content::assimp

#endif  // CONTENT_COOKER_IMPORTERS_ASSIMP_MESHES_H_
