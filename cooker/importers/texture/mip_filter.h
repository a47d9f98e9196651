// Makes one mip from the one before it, and images of other sizes.

#ifndef CONTENT_COOKER_IMPORTERS_TEXTURE_MIP_FILTER_H_
#define CONTENT_COOKER_IMPORTERS_TEXTURE_MIP_FILTER_H_

#include <cstdint>

#include "cooker/contract/thread_share.h"
#include "cooker/importers/texture/source_image.h"

namespace content {

enum class Averaging : uint8_t {
  kPlain,
  kNormals,     // They come out with unit length.
  kColor,       // In linear light.
  kByCoverage,  // The same, weighted by alpha.
};

// Each texel is the mean of the area that it covers, so an odd side loses no row or column.
SourceImage Halved(const SourceImage& image, Averaging averaging, const ThreadShare& threads = 1);

// Bilinear, so it suits sides that are larger, or smaller by little.
SourceImage Stretched(SourceImage image, uint32_t width, uint32_t height, Averaging averaging);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TEXTURE_MIP_FILTER_H_
