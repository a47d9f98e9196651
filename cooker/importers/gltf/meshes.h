#ifndef CONTENT_COOKER_IMPORTERS_GLTF_MESHES_H_
#define CONTENT_COOKER_IMPORTERS_GLTF_MESHES_H_

#include "absl/status/status.h"
#include "cooker/importers/gltf/accessors.h"
#include "cooker/importers/gltf/buffers.h"
#include "cooker/importers/gltf/document.h"
#include "cooker/importers/mesh/source_model.h"

namespace content::gltf {

// Fills the model's meshes and geometries. Strips, fans and loops become lists, and primitives that
// differ only in material share one geometry.
absl::Status ReadMeshes(const Property& root, Accessors& accessors, Buffers& buffers,
                        SourceModel& model);

}  // namespace content::gltf

#endif  // CONTENT_COOKER_IMPORTERS_GLTF_MESHES_H_
