// Makes one mip from the one before it.

#ifndef CONTENT_COOKER_IMPORTERS_TEXTURE_MIP_FILTER_H_
#define CONTENT_COOKER_IMPORTERS_TEXTURE_MIP_FILTER_H_

#include <algorithm>
#include <cstdint>

#include "format/texture.h"

namespace content {

inline uint32_t HalfSide(uint32_t side) { return std::max(side / 2, 1U); }

// Writes HalfSide(width) by HalfSide(height) texels, in RGBA8 or with `hdr` in RGBA16F. Each is the
// mean of the area that it covers, so an odd side loses no row or column. Colour is averaged in
// linear light and weighted by alpha, and normals come out with unit length.
void HalveTexels(const uint8_t* source, uint32_t width, uint32_t height, TextureUsage usage,
                 bool hdr, uint8_t* target);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TEXTURE_MIP_FILTER_H_
