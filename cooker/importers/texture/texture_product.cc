#include "cooker/importers/texture/texture_product.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/text.h"
#include "cooker/importers/texture/alpha_coverage.h"
#include "cooker/importers/texture/mip_filter.h"
#include "cooker/importers/texture/texture_encoding.h"

namespace content {
namespace {

SourceImage Halved(const SourceImage& image, TextureUsage usage) {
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

// Largest first.
std::vector<SourceImage> MakeMips(SourceImage image, const TextureSettings& settings) {
  const uint8_t threshold = settings.alpha_threshold;
  const double coverage = threshold > 0 ? AlphaCoverage(image, threshold) : 0;
  while (std::max(image.width, image.height) > std::max(settings.max_size, 1U))
    image = Halved(image, settings.usage);
  std::vector<SourceImage> mips;
  mips.push_back(std::move(image));
  while (settings.mips && std::max(mips.back().width, mips.back().height) > 1)
    mips.push_back(Halved(mips.back(), settings.usage));
  // Only now, so that no mip is made from stretched alpha.
  if (threshold > 0) {
    for (SourceImage& mip : mips) SetAlphaCoverage(mip, threshold, coverage);
  }
  return mips;
}

// The largest mip is last in the payload. The others go in front of it, in its own storage.
std::string JoinMips(std::vector<std::string> mips, const std::vector<Mip>& layout) {
  std::string payload = std::move(mips[0]);
  payload.insert(0, layout[0].offset, '\0');
  for (size_t level = 1; level < mips.size(); ++level)
    mips[level].copy(&payload[layout[level].offset], layout[level].size);
  return payload;
}

ImportResult ResultOf(const ResourceRow& row, std::string payload, TextureUsage usage) {
  ImportResult result;
  result.payloads.push_back(Payload::Of(row, std::move(payload)));
  result.products.push_back({.descriptor = EncodeTexture(DescribeTexture(row, 0, usage))});
  return result;
}

}  // namespace

ImportResult CookTexture(SourceImage image, const TextureSettings& settings,
                         const ThreadShare& threads) {
  if (FlipsGreen(settings)) FlipGreen(image);
  const TextureFormat format = ChooseFormat(image, settings);
  std::vector<SourceImage> mips = MakeMips(std::move(image), settings);
  const ResourceRow row{.kind = ResourceKind::kTexture,
                        .width = mips[0].width,
                        .height = mips[0].height,
                        .layers = 1,
                        .mips = static_cast<uint16_t>(mips.size()),
                        .format = format};
  std::vector<std::string> encoded = EncodeMips(std::move(mips), format, settings, threads);
  return ResultOf(row, JoinMips(std::move(encoded), DescribeTexture(row, 0, settings.usage).mips),
                  settings.usage);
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
