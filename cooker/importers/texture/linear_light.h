// Between the sRGB that colour is stored in, and the light that can be added up.

#ifndef CONTENT_COOKER_IMPORTERS_TEXTURE_LINEAR_LIGHT_H_
#define CONTENT_COOKER_IMPORTERS_TEXTURE_LINEAR_LIGHT_H_

#include <array>
#include <cstdint>

#include "cooker/importers/texture/source_image.h"

namespace content {

// Fine enough that even the darkest sRGB codes are five steps apart.
inline constexpr int kLinearSteps = 16384;

struct SrgbTables {
  std::array<float, 256> to_linear;
  std::array<uint8_t, kLinearSteps + 1> from_linear;
};
const SrgbTables& Srgb();

// As SourceImage::Load and Store, but for the sRGB of colour that is not HDR.
Rgba LoadLight(const SourceImage& image, size_t index, bool is_color);
void StoreLight(SourceImage& image, size_t index, bool is_color, Rgba light);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TEXTURE_LINEAR_LIGHT_H_
