#ifndef CONTENT_COOKER_IMPORTERS_FBX_MESHES_H_
#define CONTENT_COOKER_IMPORTERS_FBX_MESHES_H_

#include <map>

#include "cooker/importers/fbx/nodes.h"
#include "cooker/importers/fbx/shapes.h"

namespace content::fbx {

// Gives each node its mesh and skin, and adds the materials that those use. A geometric transform
// is baked into the vertices. Gives the blend shapes, by node.
absl::StatusOr<std::map<uint32_t, Shapes>> ReadMeshes(const Hierarchy& hierarchy,
                                                      Document& document, SourceModel& model);

}  // namespace content::fbx

#endif  // CONTENT_COOKER_IMPORTERS_FBX_MESHES_H_
