#include "container/extract/block_decoder.h"

#define ASTCENC_DYNAMIC_LIBRARY
#include <astcenc.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/status.h"
#include "base/text.h"
#include "container/extract/bc7_decoder.h"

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

void DecodeBc(TextureFormat format, const uint8_t* block, size_t width, size_t height,
              char* texels) {
  const size_t block_size = MipSize(format, 1, 1);
  for (size_t top = 0; top < height; top += 4) {
    for (size_t left = 0; left < width; left += 4, block += block_size) {
      const DecodedTile tile = DecodeBcBlock(format, block);
      for (size_t i = 0; i < tile.size(); ++i) {
        const size_t x = left + i % 4;
        const size_t y = top + i / 4;
        if (x < width && y < height) std::memcpy(texels + (y * width + x) * 4, tile[i].data(), 4);
      }
    }
  }
}

absl::Status DecodeAstc(TextureFormat format, const uint8_t* blocks, uint32_t width,
                        uint32_t height, void* texels) {
  constexpr astcenc_swizzle kAsItIs{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};
  astcenc_config config;
  astcenc_context* context = nullptr;
  astcenc_error error = astcenc_config_init(
      IsSrgb(format) ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR, BlockSide(format), BlockSide(format),
      1, ASTCENC_PRE_FASTEST, ASTCENC_FLG_DECOMPRESS_ONLY, &config);
  if (error == ASTCENC_SUCCESS) error = astcenc_context_alloc(&config, 1, &context);
  if (error == ASTCENC_SUCCESS) {
    astcenc_image image{width, height, 1, ASTCENC_TYPE_U8, &texels};
    error = astcenc_decompress_image(context, blocks, MipSize(format, width, height), &image,
                                     &kAsItIs, 0);
    astcenc_context_free(context);
  }
  if (error == ASTCENC_SUCCESS) return absl::OkStatus();
  return absl::InternalError(Cat("cannot decode ASTC: ", astcenc_get_error_string(error)));
}

}  // namespace

absl::StatusOr<std::string> DecodeBlocks(TextureFormat format, std::string_view blocks,
                                         uint32_t width, uint32_t height) {
  CHECK(blocks.size() == MipSize(format, width, height));
  const auto* const bytes = reinterpret_cast<const uint8_t*>(blocks.data());
  std::string texels(size_t{width} * height * 4, '\0');
  if (IsAstc(format)) {
    RETURN_IF_ERROR(DecodeAstc(format, bytes, width, height, texels.data()));
  } else {
    DecodeBc(format, bytes, width, height, texels.data());
  }
  return texels;
}

}  // namespace content
