// The vertex attributes of a primitive and of its morph targets.

#ifndef CONTENT_COOKER_IMPORTERS_GLTF_ATTRIBUTES_H_
#define CONTENT_COOKER_IMPORTERS_GLTF_ATTRIBUTES_H_

#include <vector>

#include "absl/status/statusor.h"
#include "cooker/importers/gltf/accessors.h"
#include "cooker/importers/gltf/document.h"
#include "cooker/importers/gltf/draco.h"
#include "cooker/importers/mesh/source_model.h"

namespace content::gltf {

// Requires a POSITION. What `draco` holds takes the place of the accessor of that name.
absl::StatusOr<std::vector<SourceAttribute>> ReadAttributes(const Property& attributes,
                                                            const DracoPrimitive& draco,
                                                            Accessors& accessors);

absl::StatusOr<std::vector<SourceAttribute>> ReadMorphTarget(const Property& target,
                                                             size_t vertex_count,
                                                             Accessors& accessors);

}  // namespace content::gltf

#endif  // CONTENT_COOKER_IMPORTERS_GLTF_ATTRIBUTES_H_
