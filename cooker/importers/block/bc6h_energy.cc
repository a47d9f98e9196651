#include "cooker/importers/block/bc6h_energy.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "container/extract/bc6h_block.h"

namespace content {
namespace {

using HalfTile = std::array<std::array<uint16_t, 4>, 16>;
using ChannelSums = std::array<double, 3>;

constexpr int kLargestHalf = 0x7BFF;

int Unsigned(uint16_t half) { return std::clamp<int>(static_cast<int16_t>(half), 0, kLargestHalf); }

// It takes the tiniest values for a little more than they are, and is quick.
float LightOf(uint16_t half) { return std::bit_cast<float>((Unsigned(half) << 13) + (112 << 23)); }

ChannelSums SumsOf(const HalfTile& tile) {
  ChannelSums sums{};
  for (const auto& texel : tile) {
    for (int c = 0; c < 3; ++c) sums[c] += LightOf(texel[c]);
  }
  return sums;
}

ChannelSums SumsOf(const Bc6hBlock& fields) {
  uint8_t bytes[kBc6hBlockSize];
  PackBc6hBlock(fields, bytes);
  return SumsOf(DecodeBc6hBlock(bytes));
}

double MissOf(const ChannelSums& a, const ChannelSums& b) {
  return std::abs(a[0] - b[0]) + std::abs(a[1] - b[1]) + std::abs(a[2] - b[2]);
}

// From the darkest texel to the brightest, in the mode whose endpoints have 10 bits and no limits.
Bc6hBlock RampOf(const HalfTile& tile) {
  const auto level = [](const auto& texel) {
    return Unsigned(texel[0]) + Unsigned(texel[1]) + Unsigned(texel[2]);
  };
  const auto [dark, bright] = std::minmax_element(
      tile.begin(), tile.end(), [&](const auto& a, const auto& b) { return level(a) < level(b); });
  const int span = std::max(level(*bright) - level(*dark), 1);
  Bc6hBlock block{};
  for (int i = 0; i < 16; ++i)
    block.indices[i] = ((level(tile[i]) - level(*dark)) * 15 + span / 2) / span;
  const int flip = block.indices[0] > 7 ? 1 : 0;
  for (int& index : block.indices) index ^= 15 * flip;
  for (int c = 0; c < 3; ++c) {
    block.endpoints[flip][c] = Unsigned((*dark)[c]) / 31;
    block.endpoints[1 - flip][c] = Unsigned((*bright)[c]) / 31;
  }
  return block;
}

// Moves the bright end, and then the dark one, for as long as that brings the sums nearer.
void MatchSums(Bc6hBlock& block, const ChannelSums& wanted) {
  ChannelSums sums = SumsOf(block);
  for (int c = 0; c < 3; ++c) {
    const int bright = block.endpoints[0][c] > block.endpoints[1][c] ? 0 : 1;
    for (const int end : {bright, 1 - bright}) {
      for (int steps = 0; steps < 32; ++steps) {
        Bc6hBlock moved = block;
        moved.endpoints[end][c] =
            std::clamp(block.endpoints[end][c] + (sums[c] < wanted[c] ? 1 : -1), 0, 1023);
        const ChannelSums next = SumsOf(moved);
        if (MissOf(next, wanted) >= MissOf(sums, wanted)) break;
        block = moved;
        sums = next;
      }
    }
  }
}

}  // namespace

double EnergyOf(ImageView image) {
  double energy = 0;
  for (size_t i = 0; i < size_t{image.width} * image.height; ++i) {
    uint16_t texel[4];
    std::memcpy(texel, image.texels + i * sizeof texel, sizeof texel);
    energy += LightOf(texel[0]) + LightOf(texel[1]) + LightOf(texel[2]);
  }
  return energy;
}

void KeepEnergy(const HdrTile& tile, double of_image, uint8_t* block) {
  const auto halves = std::bit_cast<HalfTile>(tile);
  const ChannelSums wanted = SumsOf(halves);
  const double energy = wanted[0] + wanted[1] + wanted[2];
  const double matters = std::max(of_image * 0.001, energy * 0.01);
  if (energy < matters) return;
  const double miss = MissOf(SumsOf(DecodeBc6hBlock(block)), wanted);
  if (miss < matters) return;
  Bc6hBlock ramp = RampOf(halves);
  MatchSums(ramp, wanted);
  if (MissOf(SumsOf(ramp), wanted) < miss) PackBc6hBlock(ramp, block);
}

}  // namespace content
