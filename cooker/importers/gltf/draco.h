// KHR_draco_mesh_compression.

#ifndef CONTENT_COOKER_IMPORTERS_GLTF_DRACO_H_
#define CONTENT_COOKER_IMPORTERS_GLTF_DRACO_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cooker/importers/gltf/accessors.h"
#include "cooker/importers/gltf/document.h"

namespace content::gltf {

struct DracoPrimitive {
  std::map<std::string, FloatArray, std::less<>> attributes;  // By glTF's names.
  std::vector<uint32_t> triangles;                            // Empty for a point cloud.
};

// Whether the primitive has the extension, and no plain copy, which would be more exact.
bool NeedsDraco(const Property& primitive);

absl::StatusOr<DracoPrimitive> DecodeDraco(const Property& primitive, Buffers& buffers);

std::string DracoVersion();

}  // namespace content::gltf

#endif  // CONTENT_COOKER_IMPORTERS_GLTF_DRACO_H_
