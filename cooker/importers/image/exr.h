#ifndef CONTENT_COOKER_IMPORTERS_IMAGE_EXR_H_
#define CONTENT_COOKER_IMPORTERS_IMAGE_EXR_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "base/diagnostic.h"
#include "cooker/importers/texture/source_image.h"

namespace content {

inline constexpr std::string_view kExrSignature = "\x76\x2F\x31\x01";

// The display window of a single-part file, in scan lines or tiles, with its values as stored,
// which are premultiplied. Takes R, G, B and A, of the unnamed layer, a renderer's combined one, or
// else the first that has them; or else one channel as grey.
absl::StatusOr<SourceImage> DecodeExr(std::string_view bytes, Diagnostics& notes);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_IMAGE_EXR_H_
