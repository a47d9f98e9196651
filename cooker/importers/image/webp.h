#ifndef CONTENT_COOKER_IMPORTERS_IMAGE_WEBP_H_
#define CONTENT_COOKER_IMPORTERS_IMAGE_WEBP_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "cooker/importers/texture/source_image.h"

namespace content {

inline constexpr std::string_view kWebpSignature = "RIFF";

// Lossy or lossless, but not animated. Safe on any input.
absl::StatusOr<SourceImage> DecodeWebp(std::string_view bytes);

std::string WebpLibraryVersion();

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_IMAGE_WEBP_H_
