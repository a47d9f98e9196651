// EXT_meshopt_compression, and the part of KHR_meshopt_compression that is the same.

#ifndef CONTENT_COOKER_IMPORTERS_GLTF_MESHOPT_H_
#define CONTENT_COOKER_IMPORTERS_GLTF_MESHOPT_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "cooker/importers/gltf/document.h"

namespace content::gltf {

// A buffer view's extension of either name, which may be absent.
Property MeshoptExtension(const Property& view);

// Decodes the bytes that `extension` describes. The caller has made sure that there is room for
// "count" times "byteStride" bytes. A newer encoding is an `unsupported-extension`.
absl::StatusOr<std::string> DecodeMeshopt(const Property& extension, std::string_view encoded);

}  // namespace content::gltf

#endif  // CONTENT_COOKER_IMPORTERS_GLTF_MESHOPT_H_
