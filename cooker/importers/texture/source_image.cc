#include "cooker/importers/texture/source_image.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "base/archive.h"
#include "base/diagnostic.h"
#include "base/text.h"
#include "container/extract/half.h"
#include "format/resource_table.h"

namespace content {

SourceImage SourceImage::Blank(uint32_t width, uint32_t height, bool hdr, bool deep) {
  SourceImage image{.width = width, .height = height, .hdr = hdr, .deep = deep};
  const size_t count = size_t{width} * height;
  // Mips add a third, and at most a row or column more once the other side is down to one.
  constexpr size_t kPaddingOfMips = 256;
  image.texels.reserve((count + count / 3 + width + height) * image.texel_size() + kPaddingOfMips);
  image.texels.resize(count * image.texel_size());
  return image;
}

SourceImage SourceImage::BlankOfSize(uint32_t new_width, uint32_t new_height) const {
  SourceImage image = Blank(new_width, new_height, hdr, deep);
  image.is_premultiplied = is_premultiplied;
  image.lost_bits = lost_bits;
  return image;
}

Rgba SourceImage::Load(size_t index) const {
  if (hdr) return LoadHdrTexel(Texel(index));
  Rgba values;
  for (size_t c = 0; c < 4; ++c)
    values[c] = static_cast<float>(Sample(index, c)) / static_cast<float>(full());
  return values;
}

void SourceImage::Store(size_t index, const Rgba& values) {
  if (hdr) return StoreHdrTexel(values, Texel(index));
  for (size_t c = 0; c < 4; ++c)
    SetSample(index, c, std::lrint(std::clamp(values[c], 0.0F, 1.0F) * static_cast<float>(full())));
}

bool SourceImage::IsOpaque() const {
  if (texel_size() == kTexelSize) {
    uint64_t in_all = ~uint64_t{0};
    for (size_t at = 0; at + 8 <= texels.size(); at += 8) in_all &= LoadAt<uint64_t>(texels, at);
    return (in_all >> 24 & in_all >> 56 & (texels.empty() ? 0xFF : Texel(count() - 1)[3])) == 0xFF;
  }
  for (size_t i = 0, end = count(); i < end; ++i) {
    if (hdr ? Load(i)[3] < 1 : Sample(i, 3) < full()) return false;
  }
  return true;
}

void SourceImage::Narrow() {
  if (!std::exchange(deep, false)) return;
  for (size_t i = 0; i < texels.size() / 2; ++i) {
    lost_bits |= texels[2 * i] != texels[2 * i + 1];
    texels[i] = texels[2 * i + 1];
  }
  texels.resize(texels.size() / 2);
}

void SourceImage::Mirror(bool left_to_right, bool top_to_bottom) {
  for (size_t y = 0; left_to_right && y < height; ++y) {
    for (size_t left = y * width, right = left + width - 1; left < right; ++left, --right)
      std::swap_ranges(Texel(left), Texel(left + 1), Texel(right));
  }
  for (size_t y = 0; top_to_bottom && y < height / 2; ++y)
    std::swap_ranges(Texel(y * width), Texel((y + 1) * width), Texel((height - 1 - y) * width));
}

std::array<float, 4> LoadHdrTexel(const uint8_t* texel) {
  uint16_t halves[4];
  std::memcpy(halves, texel, sizeof halves);
  return {FromHalf(halves[0]), FromHalf(halves[1]), FromHalf(halves[2]), FromHalf(halves[3])};
}

void StoreHdrTexel(const std::array<float, 4>& values, uint8_t* texel) {
  const uint16_t halves[] = {ToHalf(values[0]), ToHalf(values[1]), ToHalf(values[2]),
                             ToHalf(values[3])};
  std::memcpy(texel, halves, sizeof halves);
}

absl::Status CheckImageSides(uint64_t width, uint64_t height) {
  if (width == 0 || height == 0)
    return ContentError("invalid-image", "the image has a side of no pixels; save it again");
  if (width <= kMaxTextureSide && height <= kMaxTextureSide) return absl::OkStatus();
  return ContentError("limit-exceeded",
                      Cat("the image is ", width, " by ", height, ", past the limit of ",
                          kMaxTextureSide, " on a side; save it smaller"));
}

}  // namespace content
