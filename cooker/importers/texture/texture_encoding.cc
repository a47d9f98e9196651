#include "cooker/importers/texture/texture_encoding.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <utility>

#include "base/text.h"
#include "cooker/importers/block/astc.h"
#include "cooker/importers/block/bc6h.h"
#include "cooker/importers/block/bc7.h"
#include "cooker/importers/block/simple_bc.h"

namespace content {
namespace {

bool IsOpaqueGrey(const SourceImage& image) {
  for (size_t i = 0; i < image.count(); ++i) {
    const uint32_t red = image.Sample(i, 0);
    if (red != image.Sample(i, 1) || red != image.Sample(i, 2) ||
        image.Sample(i, 3) != image.full())
      return false;
  }
  return true;
}

// Renderers' filters leave values just below zero, which are no loss.
bool IsOpaqueLight(const SourceImage& image) {
  constexpr float kNoise = 1e-3F;
  for (size_t i = 0; i < image.count(); ++i) {
    const Rgba light = image.Load(i);
    if (std::min({light[0], light[1], light[2], light[3] - 1}) < -kNoise) return false;
  }
  return true;
}

uint32_t ToRgb9e5(Rgba light) {
  constexpr float kLargest = 65408;
  for (float& value : light) value = std::clamp(value, 0.0F, kLargest);
  const float largest = std::max({light[0], light[1], light[2], 0x1p-16F});
  int exponent = std::ilogb(largest) + 16;
  if (std::lrint(std::ldexp(largest, 24 - exponent)) == 512) ++exponent;
  uint32_t bits = static_cast<uint32_t>(exponent) << 27;
  for (int c = 0; c < 3; ++c) bits |= std::lrint(std::ldexp(light[c], 24 - exponent)) << (9 * c);
  return bits;
}

std::string EncodeTexels(SourceImage image, TextureFormat format) {
  const size_t size = MipSize(format, 1, 1);
  if (size == image.texel_size()) return std::move(image.texels);
  std::string packed(image.count() * size, '\0');
  for (size_t i = 0; i < image.count(); ++i) {
    const uint32_t bits = image.hdr ? ToRgb9e5(image.Load(i)) : image.Sample(i, 0);
    std::memcpy(&packed[i * size], &bits, size);
  }
  return packed;
}

uint8_t HoleThreshold(const TextureSettings& settings) {
  if (settings.usage != TextureUsage::kColor || !settings.alpha_is_coverage) return 0;
  return settings.alpha_threshold > 0 ? settings.alpha_threshold : 128;
}

std::string EncodeBc(ImageView image, TextureFormat format, const TextureSettings& settings,
                     const ThreadShare& threads) {
  switch (format) {
    case TextureFormat::kBc1:
    case TextureFormat::kBc1Srgb:
      return EncodeBc1(image, HoleThreshold(settings), threads);
    case TextureFormat::kBc3:
    case TextureFormat::kBc3Srgb:
      return EncodeBc3(image, threads);
    case TextureFormat::kBc4:
      return EncodeBc4(image, threads);
    case TextureFormat::kBc5:
      return EncodeBc5(image, threads);
    case TextureFormat::kBc6h:
      return EncodeBc6h(image, settings.quality, threads);
    default:
      return EncodeBc7(image, settings.quality, threads);
  }
}

}  // namespace

TextureFormat ChooseFormat(const std::vector<SourceImage>& layers,
                           const TextureSettings& settings) {
  const auto all = [&](const auto& holds) {
    return std::all_of(layers.begin(), layers.end(), holds);
  };
  const bool is_plain = settings.compression == Compression::kNone;
  if (layers[0].hdr) {
    const bool is_data = settings.usage != TextureUsage::kColor && settings.keep_16_bits;
    if (is_plain || is_data || !settings.compress_hdr || !all(IsOpaqueLight))
      return TextureFormat::kRgba16F;
    return settings.compression == Compression::kAstc ? TextureFormat::kRgb9e5
                                                      : TextureFormat::kBc6h;
  }
  if (layers[0].deep && settings.keep_16_bits) {
    if ((is_plain || settings.usage == TextureUsage::kLinear) && all(IsOpaqueGrey))
      return TextureFormat::kR16;
    if (is_plain) return TextureFormat::kRgba16;
  }
  const auto either = [&](TextureFormat srgb, TextureFormat linear) {
    return settings.usage == TextureUsage::kColor ? srgb : linear;
  };
  switch (settings.compression) {
    case Compression::kNone:
      break;
    case Compression::kBc:
      if (settings.usage == TextureUsage::kNormal) return TextureFormat::kBc5;
      if (settings.usage == TextureUsage::kLinear && all(IsOpaqueGrey)) return TextureFormat::kBc4;
      [[fallthrough]];
    case Compression::kBc7:
      return either(TextureFormat::kBc7Srgb, TextureFormat::kBc7);
    case Compression::kBc1:
      return either(TextureFormat::kBc1Srgb, TextureFormat::kBc1);
    case Compression::kBc3:
      return either(TextureFormat::kBc3Srgb, TextureFormat::kBc3);
    case Compression::kAstc:
      if (settings.astc_block == 8)
        return either(TextureFormat::kAstc8x8Srgb, TextureFormat::kAstc8x8);
      if (settings.astc_block == 6)
        return either(TextureFormat::kAstc6x6Srgb, TextureFormat::kAstc6x6);
      return either(TextureFormat::kAstc4x4Srgb, TextureFormat::kAstc4x4);
  }
  return either(TextureFormat::kRgba8Srgb, TextureFormat::kRgba8);
}

std::vector<std::string> EncodeMips(std::vector<SourceImage> mips, TextureFormat format,
                                    const TextureSettings& settings, const ThreadShare& threads,
                                    const Bands& bands) {
  std::optional<AstcEncoder> astc;
  if (IsAstc(format)) astc.emplace(format, settings.quality, threads);
  const auto encode = [&](ImageView view) {
    return astc ? astc->Encode(view) : EncodeBc(view, format, settings, threads);
  };
  std::vector<std::string> encoded;
  encoded.reserve(mips.size());
  for (SourceImage& mip : mips)
    encoded.push_back(BlockSide(format) == 1 ? EncodeTexels(std::move(mip), format)
                                             : bands.Encode(encoded.size(), mip, encode));
  return encoded;
}

std::string RecipeOfBlocks(const TextureSettings& settings) {
  return Cat(TextureEncoderVersions(), ", ", static_cast<int>(settings.quality), ", ",
             int{HoleThreshold(settings)});
}

std::string TextureEncoderVersions() {
  return Cat("bc7 ", kBc7EncoderVersion, ", bc6h ", kBc6hEncoderVersion, ", ",
             AstcLibraryVersion());
}

}  // namespace content
