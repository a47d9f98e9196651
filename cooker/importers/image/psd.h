#ifndef CONTENT_COOKER_IMPORTERS_IMAGE_PSD_H_
#define CONTENT_COOKER_IMPORTERS_IMAGE_PSD_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "base/diagnostic.h"
#include "cooker/importers/texture/source_image.h"

namespace content {

inline constexpr std::string_view kPsdSignature = "8BPS";

// The merged image of a Photoshop file, large ones (PSB) too.
absl::StatusOr<SourceImage> DecodePsd(std::string_view bytes, Diagnostics& notes);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_IMAGE_PSD_H_
