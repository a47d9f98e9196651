#include "cooker/importers/texture/texture_encoding.h"

#include <optional>
#include <utility>

#include "base/text.h"
#include "cooker/importers/block/astc.h"
#include "cooker/importers/block/bc7.h"
#include "cooker/importers/block/simple_bc.h"

namespace content {
namespace {

bool IsOpaqueGrey(const SourceImage& image) {
  for (size_t i = 0; i < size_t{image.width} * image.height; ++i) {
    const uint8_t* texel = image.Texel(i);
    if (texel[0] != texel[1] || texel[0] != texel[2] || texel[3] != 255) return false;
  }
  return true;
}

std::string EncodeBc(ImageView image, TextureFormat format, const TextureSettings& settings,
                     const ThreadShare& threads) {
  switch (format) {
    case TextureFormat::kBc1:
    case TextureFormat::kBc1Srgb:
      return EncodeBc1(image, settings.alpha_threshold > 0 ? settings.alpha_threshold : 128,
                       threads);
    case TextureFormat::kBc3:
    case TextureFormat::kBc3Srgb:
      return EncodeBc3(image, threads);
    case TextureFormat::kBc4:
      return EncodeBc4(image, threads);
    case TextureFormat::kBc5:
      return EncodeBc5(image, threads);
    default:
      return EncodeBc7(image, settings.quality, threads);
  }
}

}  // namespace

TextureFormat ChooseFormat(const SourceImage& image, const TextureSettings& settings) {
  if (image.hdr) return TextureFormat::kRgba16F;
  const auto either = [&](TextureFormat srgb, TextureFormat linear) {
    return settings.usage == TextureUsage::kColor ? srgb : linear;
  };
  switch (settings.compression) {
    case Compression::kNone:
      break;
    case Compression::kBc:
      if (settings.usage == TextureUsage::kNormal) return TextureFormat::kBc5;
      if (settings.usage == TextureUsage::kLinear && IsOpaqueGrey(image))
        return TextureFormat::kBc4;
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
                                    const TextureSettings& settings, const ThreadShare& threads) {
  std::optional<AstcEncoder> astc;
  if (IsAstc(format)) astc.emplace(format, settings.quality, threads);
  std::vector<std::string> encoded;
  for (SourceImage& mip : mips) {
    const ImageView view{mip.Texel(0), mip.width, mip.height};
    if (BlockSide(format) == 1) {
      encoded.push_back(std::move(mip.texels));
    } else {
      encoded.push_back(astc ? astc->Encode(view) : EncodeBc(view, format, settings, threads));
    }
  }
  return encoded;
}

std::string TextureEncoderVersions() {
  return Cat("bc7 ", kBc7EncoderVersion, ", ", AstcLibraryVersion());
}

}  // namespace content
