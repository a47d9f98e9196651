// Parameters and textures have glTF's own names, so the JSON can be rebuilt from them:
//
//   "baseColorFactor", "normalTexture"   a member of the material or of its pbrMetallicRoughness
//   "KHR_materials_ior"                  true, for each KHR_materials_* extension that it has
//   "KHR_materials_ior.ior"              a member of that extension: numbers, a bool, a string or
//                                        a texture, by the shape of its value
//   "normalTexture.scale"                the scale of any normal texture, after that texture's name
//   "occlusionTexture.strength"
//
// The core factors, and each scale and strength, are always there, with their defaults. An
// extension has only the members that the file gives. KHR_texture_transform is part of each
// texture's binding. A material's extras are left out.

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
