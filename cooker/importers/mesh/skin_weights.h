#ifndef CONTENT_COOKER_IMPORTERS_MESH_SKIN_WEIGHTS_H_
#define CONTENT_COOKER_IMPORTERS_MESH_SKIN_WEIGHTS_H_

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "cooker/importers/mesh/streams.h"

namespace content {

// Leaves each set of joints with a set of weights, both of four components. A vertex's weights sum
// to one, and a joint with no weight is joint 0.
absl::Status CompleteSkinWeights(std::string_view label, Primitive& primitive,
                                 Diagnostics& warnings);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_SKIN_WEIGHTS_H_
