#ifndef CONTENT_COOKER_IMPORTERS_IMAGE_EXIF_H_
#define CONTENT_COOKER_IMPORTERS_IMAGE_EXIF_H_

#include <string_view>

namespace content {

// Whether the EXIF of a JPEG, PNG or WebP file says to show it turned or mirrored. Safe on any
// input.
bool IsTurnedByExif(std::string_view bytes);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_IMAGE_EXIF_H_
