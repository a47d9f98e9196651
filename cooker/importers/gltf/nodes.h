#ifndef CONTENT_COOKER_IMPORTERS_GLTF_NODES_H_
#define CONTENT_COOKER_IMPORTERS_GLTF_NODES_H_

#include "absl/status/status.h"
#include "cooker/importers/gltf/document.h"
#include "cooker/importers/mesh/source_model.h"

namespace content::gltf {

// Fills the model's nodes and scenes.
absl::Status ReadNodes(const Property& root, SourceModel& model);

}  // namespace content::gltf

#endif  // CONTENT_COOKER_IMPORTERS_GLTF_NODES_H_
