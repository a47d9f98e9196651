// Colour look-up tables in the .cube text of Adobe and Resolve. Safe on any input.

#ifndef CONTENT_COOKER_IMPORTERS_IMAGE_CUBE_LUT_H_
#define CONTENT_COOKER_IMPORTERS_IMAGE_CUBE_LUT_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "base/diagnostic.h"
#include "cooker/importers/texture/texture_product.h"

namespace content {

bool LooksLikeCubeLut(std::string_view bytes);

// A volume with red across, green down and blue through the slices; for a 1D table, one row.
absl::StatusOr<TextureLayers> DecodeCubeLut(std::string_view bytes, Diagnostics& warnings);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_IMAGE_CUBE_LUT_H_
