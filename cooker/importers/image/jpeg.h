#ifndef CONTENT_COOKER_IMPORTERS_IMAGE_JPEG_H_
#define CONTENT_COOKER_IMPORTERS_IMAGE_JPEG_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/diagnostic.h"
#include "cooker/importers/texture/source_image.h"

namespace content {

inline constexpr std::string_view kJpegSignature = "\xFF\xD8\xFF";

// Ignores EXIF orientation and colour profiles, as glTF does. Damage that the decoder can step over
// adds a warning. Safe on any input.
absl::StatusOr<SourceImage> DecodeJpeg(std::string_view bytes, Diagnostics& warnings);

std::string JpegLibraryVersion();

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_IMAGE_JPEG_H_
