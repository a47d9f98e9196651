#ifndef CONTENT_COOKER_IMPORTERS_GLTF_NODES_H_
#define CONTENT_COOKER_IMPORTERS_GLTF_NODES_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "cooker/importers/gltf/document.h"
#include "cooker/importers/mesh/source_model.h"

namespace content::gltf {

// Fills the model's nodes, with their cameras, lights and extras, and its scenes.
absl::Status ReadNodes(const Property& root, SourceModel& model);

// `list` is an array of indices into "nodes".
std::vector<uint32_t> ReadNodeList(const Property& list);

}  // namespace content::gltf

#endif  // CONTENT_COOKER_IMPORTERS_GLTF_NODES_H_
