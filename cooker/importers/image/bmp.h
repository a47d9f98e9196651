#ifndef CONTENT_COOKER_IMPORTERS_IMAGE_BMP_H_
#define CONTENT_COOKER_IMPORTERS_IMAGE_BMP_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "cooker/importers/texture/source_image.h"

namespace content {

inline constexpr std::string_view kBmpSignature = "BM";

// Every header from OS/2's to version 5, with palettes, bit masks or run lengths; stb refuses the
// last, and a gap before the pixels. Only a mask gives alpha. Safe on any input.
absl::StatusOr<SourceImage> DecodeBmp(std::string_view bytes);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_IMAGE_BMP_H_
