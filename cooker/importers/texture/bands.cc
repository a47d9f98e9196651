#include "cooker/importers/texture/bands.h"

#include <algorithm>

#include "base/archive.h"
#include "base/hash.h"

namespace content {
namespace {

constexpr uint32_t kRows = 24;  // Whole blocks of 4, 6 or 8.
constexpr size_t kFewestTexels = size_t{512} * 512;
constexpr size_t kHashSize = 16;
constexpr std::string_view kStart = "bands ";

}  // namespace

Bands::Bands(const std::vector<SourceImage>& images, const Texture& layout,
             const std::string& recipe, const EarlierResult& earlier)
    : layout_(layout) {
  if (BlockSide(layout.format) == 1 || images[0].count() * layout.layers < kFewestTexels) return;
  const Hash128 seed = HashBytes(Serialize(recipe, layout.format, layout.width, layout.height,
                                           layout.layers, uint64_t{layout.mips.size()}));
  finding_ = kStart;
  size_t count = 0;
  for (const SourceImage& image : images) {
    first_bands_.push_back(count);
    const size_t band_size = image.texel_size() * image.width * kRows;
    for (size_t at = 0; at < image.texels.size(); at += band_size, ++count)
      finding_ += Serialize(HashBytes(
          Serialize(seed, HashBytes(std::string_view(image.texels).substr(at, band_size)))));
  }
  if (earlier.find_like) earlier_finding_ = earlier.find_like(finding_);
  size_t same = 0;
  for (size_t band = 0; band < count; ++band) same += IsAsItWas(band) ? 1 : 0;
  // The smallest mips often stay as they were, and are not worth the reading.
  if (same > layout.mips.size() * layout.layers) earlier_payload_ = earlier.read_payload();
  if (earlier_payload_.size() < layout.mips[0].offset + layout.mips[0].size)
    earlier_finding_.clear();
}

bool Bands::IsAsItWas(size_t band) const {
  const size_t at = kStart.size() + band * kHashSize;
  return earlier_finding_.size() == finding_.size() &&
         finding_.compare(at, kHashSize, earlier_finding_, at, kHashSize) == 0;
}

std::string Bands::Encode(size_t index, const SourceImage& image,
                          const std::function<std::string(ImageView)>& encode) const {
  if (earlier_finding_.empty()) return encode({image.Texel(0), image.width, image.height});
  const Mip place = layout_.LayerOf(index % layout_.mips.size(), index / layout_.mips.size());
  std::string blocks;
  // The smaller mips later go in front of the largest.
  blocks.reserve(index == 0 ? earlier_payload_.size() : place.size);
  blocks.append(earlier_payload_, place.offset, place.size);
  const auto has_changed = [&](uint32_t row) {
    return row < image.height && !IsAsItWas(first_bands_[index] + row / kRows);
  };
  for (uint32_t top = 0, end = 0; top < image.height; top = end + kRows) {
    for (end = top; has_changed(end);) end += kRows;
    if (end == top) continue;
    const std::string fresh = encode(
        {image.Texel(size_t{top} * image.width), image.width, std::min(end, image.height) - top});
    fresh.copy(&blocks[MipSize(layout_.format, image.width, kRows) * (top / kRows)], fresh.size());
  }
  return blocks;
}

}  // namespace content
