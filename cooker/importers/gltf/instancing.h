// EXT_mesh_gpu_instancing.

#ifndef CONTENT_COOKER_IMPORTERS_GLTF_INSTANCING_H_
#define CONTENT_COOKER_IMPORTERS_GLTF_INSTANCING_H_

#include "absl/status/status.h"
#include "cooker/importers/gltf/accessors.h"
#include "cooker/importers/gltf/document.h"
#include "cooker/importers/mesh/source_model.h"

namespace content::gltf {

// Moves the mesh of each instanced node to a new, unnamed child for each instance. Call it after
// the nodes and animations are read: the children take over the channels of morph weights.
absl::Status ExpandInstances(const Property& root, Accessors& accessors, Buffers& buffers,
                             SourceModel& model);

}  // namespace content::gltf

#endif  // CONTENT_COOKER_IMPORTERS_GLTF_INSTANCING_H_
