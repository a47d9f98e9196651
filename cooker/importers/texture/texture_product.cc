#include "cooker/importers/texture/texture_product.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "cooker/importers/texture/mip_filter.h"

namespace content {
namespace {

SourceImage Halved(SourceImage image, TextureUsage usage) {
  SourceImage half = SourceImage::Blank(HalfSide(image.width), HalfSide(image.height), image.hdr);
  HalveTexels(image.Texel(0), image.width, image.height, usage, image.hdr, half.Texel(0));
  return half;
}

bool FlipsGreen(const TextureSettings& settings) {
  return settings.flip_green && settings.usage == TextureUsage::kNormal;
}

void FlipGreen(SourceImage& image) {
  for (size_t i = 0; i < size_t{image.width} * image.height; ++i) {
    uint8_t* texel = image.Texel(i);
    if (image.hdr) {
      std::array<float, 4> values = LoadHdrTexel(texel);
      values[1] = 1 - values[1];
      StoreHdrTexel(values, texel);
    } else {
      texel[1] = 255 - texel[1];
    }
  }
}

// Returns the number of levels, the first included.
uint16_t AppendMips(SourceImage& image, TextureUsage usage) {
  uint16_t levels = 1;
  size_t last = 0;
  for (uint32_t width = image.width, height = image.height; width > 1 || height > 1; ++levels) {
    const size_t next = last + size_t{width} * height;
    image.texels.resize((next + size_t{HalfSide(width)} * HalfSide(height)) * image.texel_size());
    HalveTexels(image.Texel(last), width, height, usage, image.hdr, image.Texel(next));
    last = next;
    width = HalfSide(width);
    height = HalfSide(height);
  }
  return levels;
}

TextureFormat FormatFor(const SourceImage& image, TextureUsage usage) {
  if (image.hdr) return TextureFormat::kRgba16F;
  return usage == TextureUsage::kColor ? TextureFormat::kRgba8Srgb : TextureFormat::kRgba8;
}

ImportResult ResultOf(const ResourceRow& row, std::string payload, TextureUsage usage) {
  ImportResult result;
  result.payloads.push_back(Payload::Of(row, std::move(payload)));
  result.products.push_back({.descriptor = EncodeTexture(DescribeTexture(row, 0, usage))});
  return result;
}

}  // namespace

ImportResult CookTexture(SourceImage image, const TextureSettings& settings) {
  if (FlipsGreen(settings)) FlipGreen(image);
  while (std::max(image.width, image.height) > std::max(settings.max_size, 1U)) {
    image = Halved(std::move(image), settings.usage);
  }
  const ResourceRow row{.kind = ResourceKind::kTexture,
                        .width = image.width,
                        .height = image.height,
                        .layers = 1,
                        .mips = settings.mips ? AppendMips(image, settings.usage) : uint16_t{1},
                        .format = FormatFor(image, settings.usage)};
  return ResultOf(row, std::move(image.texels), settings.usage);
}

ImportResult PassTextureThrough(std::string_view file, const ResourceRow& row,
                                const TextureSettings& settings) {
  ImportResult result = ResultOf(row, std::string(file), settings.usage);
  const auto warn = [&](std::string_view setting) {
    result.diagnostics.push_back(
        {.severity = Severity::kWarning,
         .code = "setting-not-applied",
         .message = Cat("a ", TextureFormatName(row.format), " file passes through untouched, so ",
                        setting, " has no effect; change the file itself, or save it as PNG")});
  };
  if (std::max(row.width, row.height) > settings.max_size) warn("max_size");
  if (FlipsGreen(settings)) warn("directx_normals");
  return result;
}

}  // namespace content
