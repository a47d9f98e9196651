// IEEE 16-bit floats. A texture holds only finite ones, since filtering would spread any other.

#ifndef CONTENT_CONTAINER_EXTRACT_HALF_H_
#define CONTENT_CONTAINER_EXTRACT_HALF_H_

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace content {

// To the nearest. What is too large becomes 65504, and what is no number 0.
inline uint16_t ToHalf(float value) {
  if (std::isnan(value)) return 0;
  const uint32_t sign = std::signbit(value) ? 0x8000 : 0;
  const float magnitude = std::min(std::abs(value), 65504.0F);
  if (magnitude < 0x1p-14F) return sign | std::lrint(magnitude * 0x1p24F);
  const uint32_t bits = std::bit_cast<uint32_t>(magnitude) - (112U << 23);
  return sign | ((bits + 0xFFF + ((bits >> 13) & 1)) >> 13);
}

inline float FromHalf(uint16_t half) {
  const uint32_t bits = half & 0x7FFFU;
  const uint32_t bias = bits >= 0x7C00 ? 224 : 112;
  const float magnitude = bits < 0x400 ? static_cast<float>(bits) * 0x1p-24F
                                       : std::bit_cast<float>((bits << 13) + (bias << 23));
  return half == bits ? magnitude : -magnitude;
}

}  // namespace content

#endif  // CONTENT_CONTAINER_EXTRACT_HALF_H_
