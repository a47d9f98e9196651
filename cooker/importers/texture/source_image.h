// What a decoder of any image format produces.

#ifndef CONTENT_COOKER_IMPORTERS_TEXTURE_SOURCE_IMAGE_H_
#define CONTENT_COOKER_IMPORTERS_TEXTURE_SOURCE_IMAGE_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/status.h"

namespace content {

inline constexpr size_t kTexelSize = 4;

struct SourceImage {
  uint32_t width = 0;
  uint32_t height = 0;
  std::string texels;  // RGBA8 with straight alpha, top row first.

  // Zeroed, and with room to append mips without a copy. The sides have passed CheckImageSides.
  static SourceImage Blank(uint32_t width, uint32_t height);
};

// A decoder calls this before it allocates.
absl::Status CheckImageSides(uint32_t width, uint32_t height);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TEXTURE_SOURCE_IMAGE_H_
