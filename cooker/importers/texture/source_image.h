// What a decoder of any image format produces.

#ifndef CONTENT_COOKER_IMPORTERS_TEXTURE_SOURCE_IMAGE_H_
#define CONTENT_COOKER_IMPORTERS_TEXTURE_SOURCE_IMAGE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/status.h"

namespace content {

inline constexpr size_t kTexelSize = 4;
inline constexpr size_t kHdrTexelSize = 8;

struct SourceImage {
  uint32_t width = 0;
  uint32_t height = 0;
  std::string texels;  // RGBA8 with straight alpha, top row first.
  bool hdr = false;    // The texels are RGBA16F instead, in linear light.

  // Zeroed, and with room to add mips without a copy. The sides have passed CheckImageSides.
  static SourceImage Blank(uint32_t width, uint32_t height, bool hdr = false);

  size_t texel_size() const { return hdr ? kHdrTexelSize : kTexelSize; }
  uint8_t* Texel(size_t index) {
    return reinterpret_cast<uint8_t*>(texels.data()) + index * texel_size();
  }

  const uint8_t* Texel(size_t index) const {
    return reinterpret_cast<const uint8_t*>(texels.data()) + index * texel_size();
  }

  void Mirror(bool left_to_right, bool top_to_bottom);
};

std::array<float, 4> LoadHdrTexel(const uint8_t* texel);
void StoreHdrTexel(const std::array<float, 4>& values, uint8_t* texel);

// A decoder calls this before it allocates.
absl::Status CheckImageSides(uint64_t width, uint64_t height);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TEXTURE_SOURCE_IMAGE_H_
