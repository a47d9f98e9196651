// Parameters and textures have glTF's own names: "baseColorFactor", "normalTexture",
// "normalTexture.scale". Those of the core model are always there, with their defaults. An
// extension adds a true parameter of its own name, and what the file gives under names such as
// "KHR_materials_ior.ior".

#ifndef CONTENT_COOKER_IMPORTERS_GLTF_MATERIALS_H_
#define CONTENT_COOKER_IMPORTERS_GLTF_MATERIALS_H_

#include "absl/status/status.h"
#include "cooker/importers/gltf/buffers.h"
#include "cooker/importers/gltf/document.h"
#include "cooker/importers/mesh/source_model.h"

namespace content::gltf {

// Fills the model's materials, its default material, and the images that materials use.
absl::Status ReadMaterials(const Property& root, Buffers& buffers, SourceModel& model);

}  // namespace content::gltf

#endif  // CONTENT_COOKER_IMPORTERS_GLTF_MATERIALS_H_
