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

using Rgba = std::array<float, 4>;

struct SourceImage {
  uint32_t width = 0;
  uint32_t height = 0;
  std::string texels;  // RGBA8, top row first.
  bool hdr = false;    // The texels are RGBA16F instead, in linear light.
  bool deep = false;   // Or they are RGBA16.
  bool is_premultiplied = false;
  bool lost_bits = false;  // Its file has more.

  // Zeroed, and with room to add mips without a copy. The sides have passed CheckImageSides.
  static SourceImage Blank(uint32_t width, uint32_t height, bool hdr = false, bool deep = false);
  SourceImage BlankOfSize(uint32_t new_width, uint32_t new_height) const;

  size_t count() const { return size_t{width} * height; }
  size_t texel_size() const { return hdr || deep ? kHdrTexelSize : kTexelSize; }
  uint8_t* Texel(size_t index) {
    return reinterpret_cast<uint8_t*>(texels.data()) + index * texel_size();
  }

  const uint8_t* Texel(size_t index) const {
    return reinterpret_cast<const uint8_t*>(texels.data()) + index * texel_size();
  }

  // As stored, and from 0 to 1 unless it is HDR.
  Rgba Load(size_t index) const;
  void Store(size_t index, const Rgba& values);

  // These three are not for HDR.
  uint32_t full() const { return deep ? 0xFFFF : 0xFF; }
  uint32_t Sample(size_t index, size_t channel) const {
    return deep ? Texel(index)[2 * channel] | Texel(index)[2 * channel + 1] << 8
                : Texel(index)[channel];
  }
  void SetSample(size_t index, size_t channel, uint32_t value) {
    Texel(index)[deep ? 2 * channel : channel] = value;
    if (deep) Texel(index)[2 * channel + 1] = value >> 8;
  }

  bool IsOpaque() const;
  // Keeps the high 8 of 16 bits.
  void Narrow();
  void Mirror(bool left_to_right, bool top_to_bottom);
};

std::array<float, 4> LoadHdrTexel(const uint8_t* texel);
void StoreHdrTexel(const std::array<float, 4>& values, uint8_t* texel);

// A decoder calls this before it allocates.
absl::Status CheckImageSides(uint64_t width, uint64_t height);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TEXTURE_SOURCE_IMAGE_H_
