// The `uri` of a buffer or an image.

#ifndef CONTENT_COOKER_IMPORTERS_GLTF_URI_H_
#define CONTENT_COOKER_IMPORTERS_GLTF_URI_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "cooker/importers/gltf/document.h"

namespace content::gltf {

bool IsDataUri(std::string_view uri);
absl::StatusOr<std::string> DecodeDataUri(const Property& uri);

// A percent sign that starts no escape stands for itself, as exporters that do not encode mean it.
std::string PercentDecode(std::string_view text);

// The percent-decoded path of a file. Refuses a URI that leads to the network.
absl::StatusOr<std::string> DecodeFileUri(const Property& uri);

// On Windows or on Unix, or as a `file:` URI.
bool IsAbsolute(std::string_view path);

}  // namespace content::gltf

#endif  // CONTENT_COOKER_IMPORTERS_GLTF_URI_H_
