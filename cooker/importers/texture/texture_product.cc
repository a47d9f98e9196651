#include "cooker/importers/texture/texture_product.h"

#include <algorithm>
#include <utility>

#include "cooker/importers/texture/mip_filter.h"

namespace content {
namespace {

uint8_t* TexelsAt(std::string& texels, size_t offset) {
  return reinterpret_cast<uint8_t*>(texels.data()) + offset;
}

SourceImage Halved(SourceImage image, TextureUsage usage) {
  SourceImage half = SourceImage::Blank(HalfSide(image.width), HalfSide(image.height));
  HalveTexels(TexelsAt(image.texels, 0), image.width, image.height, usage,
              TexelsAt(half.texels, 0));
  return half;
}

// Returns the number of levels, the first included.
uint16_t AppendMips(SourceImage& image, TextureUsage usage) {
  uint16_t levels = 1;
  size_t last = 0;
  for (uint32_t width = image.width, height = image.height; width > 1 || height > 1; ++levels) {
    const size_t next = image.texels.size();
    image.texels.resize(next + kTexelSize * HalfSide(width) * HalfSide(height));
    HalveTexels(TexelsAt(image.texels, last), width, height, usage, TexelsAt(image.texels, next));
    last = next;
    width = HalfSide(width);
    height = HalfSide(height);
  }
  return levels;
}

}  // namespace

ImportResult CookTexture(SourceImage image, const TextureSettings& settings) {
  while (std::max(image.width, image.height) > std::max(settings.max_size, 1U)) {
    image = Halved(std::move(image), settings.usage);
  }
  const ResourceRow row{.kind = ResourceKind::kTexture,
                        .width = image.width,
                        .height = image.height,
                        .layers = 1,
                        .mips = settings.mips ? AppendMips(image, settings.usage) : uint16_t{1},
                        .format = settings.usage == TextureUsage::kColor ? TextureFormat::kRgba8Srgb
                                                                         : TextureFormat::kRgba8};
  ImportResult result;
  result.payloads.push_back(Payload::Of(row, std::move(image.texels)));
  result.products.push_back({.descriptor = EncodeTexture(DescribeTexture(row, 0, settings.usage))});
  return result;
}

}  // namespace content
