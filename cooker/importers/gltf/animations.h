#ifndef CONTENT_COOKER_IMPORTERS_GLTF_ANIMATIONS_H_
#define CONTENT_COOKER_IMPORTERS_GLTF_ANIMATIONS_H_

#include "absl/status/status.h"
#include "cooker/importers/gltf/accessors.h"
#include "cooker/importers/gltf/document.h"
#include "cooker/importers/mesh/source_model.h"

namespace content::gltf {

absl::Status ReadSkins(const Property& root, Accessors& accessors, SourceModel& model);

// A channel that targets no node belongs to an extension, and is passed over.
absl::Status ReadAnimations(const Property& root, Accessors& accessors, Buffers& buffers,
                            SourceModel& model);

}  // namespace content::gltf

#endif  // CONTENT_COOKER_IMPORTERS_GLTF_ANIMATIONS_H_
