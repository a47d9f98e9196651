// The PNG files that paint programs save: 8-bit RGB or RGBA, not interlaced. libdeflate inflates
// them about three times as fast as the zlib that spng uses, and most of a large save is that.

#ifndef CONTENT_COOKER_IMPORTERS_IMAGE_PLAIN_PNG_H_
#define CONTENT_COOKER_IMPORTERS_IMAGE_PLAIN_PNG_H_

#include <optional>
#include <string_view>

#include "cooker/importers/texture/source_image.h"

namespace content {

// For a file whose header spng has accepted as one of those. Nothing if there is anything unusual
// or wrong in it, which spng then has to judge.
std::optional<SourceImage> DecodePlainPng(std::string_view bytes, uint32_t width, uint32_t height,
                                          bool has_alpha);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_IMAGE_PLAIN_PNG_H_
