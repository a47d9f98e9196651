#ifndef CONTENT_COOKER_IMPORTERS_IMAGE_PNG_H_
#define CONTENT_COOKER_IMPORTERS_IMAGE_PNG_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "cooker/importers/texture/source_image.h"

namespace content {

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1A\n";

// Without `keep_bits`, keeps the high byte of 16-bit samples. Ignores gamma and colour profiles, as
// glTF does. Safe on any input.
absl::StatusOr<SourceImage> DecodePng(std::string_view bytes, bool keep_bits);

std::string PngLibraryVersion();

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_IMAGE_PNG_H_
