#include "container/extract/block_decoder.h"

#define ASTCENC_DYNAMIC_LIBRARY
#include <astcenc.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "container/extract/bc6h_block.h"
#include "container/extract/bc7_decoder.h"
#include "container/extract/half.h"

namespace content {
namespace {

// BC3's colours never have holes. BC1's do when the first endpoint is not the greater.
DecodedTile DecodeColors(const uint8_t* block, bool may_have_holes) {
  const int ends[] = {block[0] | block[1] << 8, block[2] | block[3] << 8};
  const bool has_holes = may_have_holes && ends[0] <= ends[1];
  std::array<uint8_t, 4> palette[4] = {};
  for (int i = 0; i < 2; ++i) {
    const int red = ends[i] >> 11;
    const int green = ends[i] >> 5 & 63;
    const int blue = ends[i] & 31;
    palette[i] = {static_cast<uint8_t>(red << 3 | red >> 2),
                  static_cast<uint8_t>(green << 2 | green >> 4),
                  static_cast<uint8_t>(blue << 3 | blue >> 2), 255};
  }
  for (int c = 0; c < 4; ++c) {
    const int first = palette[0][c];
    const int second = palette[1][c];
    palette[2][c] = has_holes ? (first + second) / 2 : (2 * first + second) / 3;
    palette[3][c] = has_holes ? 0 : (first + 2 * second) / 3;
  }
  DecodedTile tile;
  for (int i = 0; i < 16; ++i) tile[i] = palette[block[4 + i / 4] >> (i % 4 * 2) & 3];
  return tile;
}

void DecodeChannel(const uint8_t* block, int channel, DecodedTile& tile) {
  int palette[8] = {block[0], block[1], 0, 0, 0, 0, 0, 255};
  const int steps = block[0] > block[1] ? 7 : 5;
  for (int i = 1; i < steps; ++i) palette[i + 1] = (block[0] * (steps - i) + block[1] * i) / steps;
  uint64_t indices = 0;
  std::memcpy(&indices, block + 2, 6);
  for (int i = 0; i < 16; ++i) tile[i][channel] = palette[indices >> (3 * i) & 7];
}

DecodedTile DecodeBc2Block(const uint8_t* block) {
  DecodedTile tile = DecodeColors(block + 8, /*may_have_holes=*/false);
  for (int i = 0; i < 16; ++i) tile[i][3] = (block[i / 2] >> (i % 2 * 4) & 15) * 17;
  return tile;
}

DecodedTile DecodeBc3Block(const uint8_t* block) {
  DecodedTile tile = DecodeColors(block + 8, /*may_have_holes=*/false);
  DecodeChannel(block, 3, tile);
  return tile;
}

DecodedTile DecodeBc4Block(const uint8_t* block) {
  DecodedTile tile;
  DecodeChannel(block, 0, tile);
  for (auto& texel : tile) texel = {texel[0], texel[0], texel[0], 255};
  return tile;
}

DecodedTile DecodeBc5Block(const uint8_t* block) {
  DecodedTile tile;
  DecodeChannel(block, 0, tile);
  DecodeChannel(block + 8, 1, tile);
  for (auto& texel : tile) {
    const double x = texel[0] / 127.5 - 1;
    const double y = texel[1] / 127.5 - 1;
    texel[2] = std::lround((std::sqrt(std::max(1 - x * x - y * y, 0.0)) + 1) * 127.5);
    texel[3] = 255;
  }
  return tile;
}

DecodedTile DecodeBcBlock(TextureFormat format, const uint8_t* block) {
  switch (format) {
    case TextureFormat::kBc1:
    case TextureFormat::kBc1Srgb:
      return DecodeColors(block, /*may_have_holes=*/true);
    case TextureFormat::kBc2:
    case TextureFormat::kBc2Srgb:
      return DecodeBc2Block(block);
    case TextureFormat::kBc3:
    case TextureFormat::kBc3Srgb:
      return DecodeBc3Block(block);
    case TextureFormat::kBc4:
      return DecodeBc4Block(block);
    case TextureFormat::kBc5:
      return DecodeBc5Block(block);
    default:
      CHECK(format == TextureFormat::kBc7 || format == TextureFormat::kBc7Srgb);
      return DecodeBc7Block(block);
  }
}

std::string DecodeTiles(std::string_view blocks, size_t block_size, size_t width, size_t height,
                        const auto& decode) {
  const auto* block = reinterpret_cast<const uint8_t*>(blocks.data());
  constexpr size_t kSize = sizeof(decltype(decode(block))) / 16;
  std::string texels(width * height * kSize, '\0');
  for (size_t top = 0; top < height; top += 4) {
    for (size_t left = 0; left < width; left += 4, block += block_size) {
      const auto tile = decode(block);
      for (size_t i = 0; i < tile.size(); ++i) {
        const size_t x = left + i % 4;
        const size_t y = top + i / 4;
        if (x < width && y < height)
          std::memcpy(&texels[(y * width + x) * kSize], tile[i].data(), kSize);
      }
    }
  }
  return texels;
}

std::string DecodeRgb9e5(std::string_view packed) {
  ByteWriter texels;
  for (size_t at = 0; at < packed.size(); at += 4) {
    const auto bits = LoadAt<uint32_t>(packed, at);
    for (int c = 0; c < 3; ++c)
      texels(ToHalf(std::ldexp(static_cast<float>(bits >> (9 * c) & 511),
                               static_cast<int>(bits >> 27) - 24)));
    texels(ToHalf(1));
  }
  return texels.Take();
}

}  // namespace

absl::StatusOr<std::string> DecodeAstc(uint32_t block_width, uint32_t block_height, bool is_srgb,
                                       std::string_view blocks, uint32_t width, uint32_t height) {
  constexpr astcenc_swizzle kAsItIs{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};
  std::string texels(size_t{width} * height * 4, '\0');
  astcenc_config config;
  astcenc_context* context = nullptr;
  astcenc_error error = astcenc_config_init(is_srgb ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR,
                                            block_width, block_height, 1, ASTCENC_PRE_FASTEST,
                                            ASTCENC_FLG_DECOMPRESS_ONLY, &config);
  if (error == ASTCENC_SUCCESS) error = astcenc_context_alloc(&config, 1, &context);
  if (error == ASTCENC_SUCCESS) {
    void* slice = texels.data();
    astcenc_image image{width, height, 1, ASTCENC_TYPE_U8, &slice};
    error = astcenc_decompress_image(context, reinterpret_cast<const uint8_t*>(blocks.data()),
                                     blocks.size(), &image, &kAsItIs, 0);
    astcenc_context_free(context);
  }
  if (error == ASTCENC_SUCCESS) return texels;
  return absl::InternalError(Cat("cannot decode ASTC: ", astcenc_get_error_string(error)));
}

absl::StatusOr<std::string> DecodeBlocks(TextureFormat format, std::string_view blocks,
                                         uint32_t width, uint32_t height) {
  CHECK(blocks.size() == MipSize(format, width, height));
  if (IsAstc(format))
    return DecodeAstc(BlockSide(format), BlockSide(format), IsSrgb(format), blocks, width, height);
  if (format == TextureFormat::kRgb9e5) return DecodeRgb9e5(blocks);
  if (format == TextureFormat::kBc6h)
    return DecodeTiles(blocks, kBc6hBlockSize, width, height, DecodeBc6hBlock);
  return DecodeTiles(blocks, MipSize(format, 1, 1), width, height,
                     [&](const uint8_t* block) { return DecodeBcBlock(format, block); });
}

}  // namespace content
