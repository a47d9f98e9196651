#include "cooker/importers/block/bc7_block.h"

#include <bit>
#include <cstring>
#include <utility>

#include <array>
#include "container/extract/bc7_layout.h"

namespace content {
namespace {

constexpr uint64_t kEachIndex = 0x1111111111111111;
constexpr uint32_t kAlpha = 0xFF000000;

// For each value, two endpoints of mode 5 that give it at index 1.
constexpr auto kFlatEndpoints = [] {
  std::array<std::array<uint8_t, 2>, 256> table{};
  for (int low = 0; low < 128; ++low) {
    for (int high = low; high < 128 && high < low + 4; ++high) {
      const auto first = static_cast<uint8_t>(Bc7Expand(low, 7));
      const auto second = static_cast<uint8_t>(Bc7Expand(high, 7));
      table[Bc7Interpolate(first, second, 1, 2)] = {first, second};
    }
  }
  return table;
}();

class BitWriter {
 public:
  void Put(uint64_t value, int bits) {
    if (bits == 0) return;
    words_[at_ / 64] |= value << (at_ % 64);
    if (at_ < 64 && at_ + bits > 64) words_[1] |= value >> (64 - at_);
    at_ += bits;
  }
  void CopyTo(uint8_t* target) const {
    static_assert(std::endian::native == std::endian::little);
    std::memcpy(target, words_, sizeof words_);
  }

 private:
  uint64_t words_[2] = {};
  int at_ = 0;
};

// Moves bit i to bit 4i.
uint64_t Spread(uint64_t bits) {
  bits = (bits | bits << 24) & 0x000000FF000000FF;
  bits = (bits | bits << 12) & 0x000F000F000F000F;
  bits = (bits | bits << 6) & 0x0303030303030303;
  return (bits | bits << 3) & kEachIndex;
}

// Clears the high bit of the anchor's index, if need be, by turning the subset's line around.
void Orient(uint32_t members, int anchor, int index_bits, uint32_t channels,
            uint32_t (&endpoints)[2], uint64_t& indices) {
  const uint64_t turn = 0 - (indices >> (4 * anchor + index_bits - 1) & 1);
  indices ^= turn & (Spread(members) * ((1U << index_bits) - 1));
  const uint32_t difference = (endpoints[0] ^ endpoints[1]) & channels & turn;
  endpoints[0] ^= difference;
  endpoints[1] ^= difference;
}

// Closes up the indices to `bits` each, and then takes out each anchor's high bit.
void PutIndices(uint64_t indices, int bits, uint32_t anchors, BitWriter& writer) {
  int width = bits;
  int place = 4;
  for (const uint64_t even :
       {0x0F0F0F0F0F0F0F0FU, 0x00FF00FF00FF00FFU, 0x0000FFFF0000FFFFU, uint64_t{0xFFFFFFFF}}) {
    indices = (indices & even) | (indices & ~even) >> (place - width);
    width *= 2;
    place *= 2;
  }
  for (; anchors != 0; anchors ^= std::bit_floor(anchors), --width) {
    const uint64_t below = (uint64_t{1} << (std::bit_width(anchors) * bits - 1)) - 1;
    indices = (indices & below) | (indices >> 1 & ~below);
  }
  writer.Put(indices, width);
}

// A template, so that every field's place is a constant.
template <int kNumber>
void Pack(Bc7Block& block, uint8_t* target) {
  constexpr Bc7Mode kMode = kBc7Modes[kNumber];
  uint32_t first_channels = ~0U;
  if (kMode.second_index_bits > 0) {
    if (block.selector != 0) std::swap(block.indices, block.alpha_indices);
    first_channels = block.selector != 0 ? kAlpha : ~kAlpha;
    Orient(0xFFFF, 0, kMode.second_index_bits, ~first_channels, block.endpoints[0],
           block.alpha_indices);
  }
  uint32_t anchors = 0;
  for (int subset = 0; subset < kMode.subsets; ++subset) {
    const int anchor = Bc7Anchor(kMode.subsets, block.partition, subset);
    anchors |= 1U << anchor;
    Orient(Bc7Members(kMode.subsets, block.partition, subset), anchor, kMode.index_bits,
           first_channels, block.endpoints[subset], block.indices);
  }

  BitWriter writer;
  writer.Put(1U << kNumber, kNumber + 1);
  writer.Put(block.partition, kMode.partition_bits);
  writer.Put(block.rotation, kMode.rotation_bits);
  writer.Put(block.selector, kMode.selector_bits);
#pragma GCC unroll 4
  for (int channel = 0; channel < 4; ++channel) {
    const int bits = channel < 3 ? kMode.color_bits : kMode.alpha_bits;
#pragma GCC unroll 6
    for (int i = 0; i < 2 * kMode.subsets; ++i)
      writer.Put((block.endpoints[i / 2][i % 2] >> (8 * channel) & 0xFF) >> (8 - bits), bits);
  }
  for (int subset = 0; subset < kMode.subsets; ++subset) {
    for (int end = 0; end < kMode.parity_bits; ++end)
      writer.Put(block.endpoints[subset][end] >> (7 - kMode.color_bits) & 1, 1);
  }
  PutIndices(block.indices, kMode.index_bits, anchors, writer);
  if (kMode.second_index_bits > 0)
    PutIndices(block.alpha_indices, kMode.second_index_bits, 1, writer);
  writer.CopyTo(target);
}

}  // namespace

Bc7Block FlatBc7Block(uint32_t texel) {
  Bc7Block block{.mode = 5, .endpoints = {{texel & kAlpha, texel & kAlpha}}, .indices = kEachIndex};
  for (int shift = 0; shift < 24; shift += 8) {
    for (int end = 0; end < 2; ++end)
      block.endpoints[0][end] |= kFlatEndpoints[texel >> shift & 0xFF][end] << shift;
  }
  return block;
}

void PackBc7Block(Bc7Block block, uint8_t* target) {
  constexpr std::array kPackers = {Pack<0>, Pack<1>, Pack<2>, Pack<3>,
                                   Pack<4>, Pack<5>, Pack<6>, Pack<7>};
  kPackers[block.mode](block, target);
}

}  // namespace content
