#include "cooker/importers/block/simple_bc.h"

#include <stb/stb_dxt.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace content {
namespace {

constexpr uint32_t kOpaque = 0xFF000000;

int ChannelOf(uint32_t texel, int channel) {
  return static_cast<int>(texel >> (8 * channel) & 0xFF);
}

std::string EncodeEach(ImageView image, size_t block_size, const ThreadShare& threads,
                       const auto& encode) {
  return EncodeTiles(image, block_size, threads, [&](std::span<const Tile> tiles, uint8_t* blocks) {
    for (size_t i = 0; i < tiles.size(); ++i) encode(tiles[i], blocks + i * block_size);
  });
}

void CompressColors(const Tile& tile, bool with_alpha, uint8_t* block) {
  stb_compress_dxt_block(block, reinterpret_cast<const uint8_t*>(tile.data()), with_alpha ? 1 : 0,
                         STB_DXT_HIGHQUAL);
}

// The nearest of the first endpoint (0), the second (1) and their mean (2).
uint32_t NearestOfThree(uint32_t texel, const uint16_t (&ends)[2]) {
  constexpr int kShifts[] = {11, 5, 0};
  constexpr int kLargest[] = {31, 63, 31};
  std::array<int, 3> errors{};
  for (int c = 0; c < 3; ++c) {
    const int first = (ends[0] >> kShifts[c] & kLargest[c]) * 255 / kLargest[c];
    const int second = (ends[1] >> kShifts[c] & kLargest[c]) * 255 / kLargest[c];
    const int values[] = {first, second, (first + second) / 2};
    for (int i = 0; i < 3; ++i) {
      const int miss = values[i] - ChannelOf(texel, c);
      errors[i] += miss * miss;
    }
  }
  return std::min_element(errors.begin(), errors.end()) - errors.begin();
}

// stb_dxt writes only blocks of four colours. One with holes keeps the endpoints that it finds for
// the other texels, in the order that means three colours and a hole.
void EncodeBc1Block(const Tile& tile, uint8_t alpha_threshold, uint8_t* block) {
  const auto is_hole = [&](uint32_t texel) { return texel >> 24 < alpha_threshold; };
  Tile solid{};
  size_t count = 0;
  for (const uint32_t texel : tile) {
    if (!is_hole(texel)) solid[count++] = texel | kOpaque;
  }
  for (size_t i = count; i < solid.size(); ++i) solid[i] = solid[i - count];
  CompressColors(solid, /*with_alpha=*/false, block);
  if (count == tile.size()) return;

  uint16_t ends[2];
  std::memcpy(ends, block, sizeof ends);
  std::sort(ends, ends + 2);
  uint32_t indices = 0;
  for (size_t i = 0; i < tile.size(); ++i)
    indices |= (is_hole(tile[i]) ? 3 : NearestOfThree(tile[i], ends)) << (2 * i);
  std::memcpy(block, ends, sizeof ends);
  std::memcpy(block + sizeof ends, &indices, sizeof indices);
}

// One that is of unit length but for rounding is left as it is.
void StoreUnitXy(uint32_t texel, uint8_t* xy) {
  float vector[3];
  for (int c = 0; c < 3; ++c) vector[c] = static_cast<float>(ChannelOf(texel, c)) - 127.5F;
  const float length =
      std::sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
  // A map that holds only X and Y has no blue, and a zero vector has no direction.
  const bool keep = std::abs(length - 127.5F) < 1.5F || ChannelOf(texel, 2) == 0 || length < 2;
  for (int c = 0; c < 2; ++c)
    xy[c] = keep ? ChannelOf(texel, c) : static_cast<int>(vector[c] * 127.5F / length + 128);
}

}  // namespace

std::string EncodeBc1(ImageView image, uint8_t alpha_threshold, const ThreadShare& threads) {
  return EncodeEach(image, 8, threads, [&](const Tile& tile, uint8_t* block) {
    EncodeBc1Block(tile, alpha_threshold, block);
  });
}

std::string EncodeBc3(ImageView image, const ThreadShare& threads) {
  return EncodeEach(image, 16, threads, [](const Tile& tile, uint8_t* block) {
    CompressColors(tile, /*with_alpha=*/true, block);
  });
}

std::string EncodeBc4(ImageView image, const ThreadShare& threads) {
  return EncodeEach(image, 8, threads, [](const Tile& tile, uint8_t* block) {
    uint8_t red[16];
    for (size_t i = 0; i < tile.size(); ++i) red[i] = ChannelOf(tile[i], 0);
    stb_compress_bc4_block(block, red);
  });
}

std::string EncodeBc5(ImageView image, const ThreadShare& threads) {
  return EncodeEach(image, 16, threads, [](const Tile& tile, uint8_t* block) {
    uint8_t xy[32];
    for (size_t i = 0; i < tile.size(); ++i) StoreUnitXy(tile[i], xy + 2 * i);
    stb_compress_bc5_block(block, xy);
  });
}

}  // namespace content
