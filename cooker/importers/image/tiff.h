#ifndef CONTENT_COOKER_IMPORTERS_IMAGE_TIFF_H_
#define CONTENT_COOKER_IMPORTERS_IMAGE_TIFF_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/diagnostic.h"
#include "cooker/importers/texture/source_image.h"

namespace content {

// In either byte order, and BigTIFF too.
bool IsTiff(std::string_view bytes);
// The file's first image.
absl::StatusOr<SourceImage> DecodeTiff(std::string_view bytes, Diagnostics& notes);

std::string TiffLibraryVersion();

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_IMAGE_TIFF_H_
