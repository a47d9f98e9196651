// Exporters convert units and axes by scaling and turning each root node. No file records that, so
// it is told from what the roots have.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_ROOT_TRANSFORMS_H_
#define CONTENT_COOKER_IMPORTERS_MESH_ROOT_TRANSFORMS_H_

#include "cooker/importers/mesh/bake.h"

namespace content {

// The spaces in which the roots no longer have that scale and quarter turn. Nothing moves in the
// model's space, and joints keep their own axes.
Spaces SpacesWithoutRootTransforms(const Conversion& conversion, const ModelSettings& settings,
                                   SourceModel& model);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_ROOT_TRANSFORMS_H_
