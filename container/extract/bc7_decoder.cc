#include "container/extract/bc7_decoder.h"

#include <bit>
#include <cstring>
#include <utility>

#include "container/extract/bc7_layout.h"

namespace content {
namespace {

class BitReader {
 public:
  explicit BitReader(const uint8_t* block) {
    std::memcpy(&low_, block, 8);
    std::memcpy(&high_, block + 8, 8);
  }

  int Take(int bits) {
    if (bits == 0) return 0;
    const auto value = static_cast<int>(low_ & ((1U << bits) - 1));
    low_ = low_ >> bits | high_ << (64 - bits);
    high_ >>= bits;
    return value;
  }

 private:
  uint64_t low_ = 0;
  uint64_t high_ = 0;
};

// Two for each subset, in eight bits.
using Endpoints = std::array<std::array<int, 4>, 6>;

Endpoints ReadEndpoints(const Bc7Mode& mode, BitReader& reader) {
  const int widths[] = {mode.color_bits, mode.color_bits, mode.color_bits, mode.alpha_bits};
  Endpoints ends{};
  for (int c = 0; c < 4; ++c) {
    for (int i = 0; i < 2 * mode.subsets; ++i) ends[i][c] = reader.Take(widths[c]);
  }
  const int extra = mode.parity_bits > 0 ? 1 : 0;
  int parity = 0;
  for (int i = 0; i < 2 * mode.subsets; ++i) {
    if (i % 2 < mode.parity_bits) parity = reader.Take(1);
    for (int c = 0; c < 4; ++c)
      ends[i][c] =
          widths[c] == 0 ? 255 : Bc7Expand(ends[i][c] << extra | parity, widths[c] + extra);
  }
  return ends;
}

struct Indices {
  int bits;
  std::array<int, 16> values;
};

Indices ReadIndices(int bits, uint32_t anchors, BitReader& reader) {
  Indices indices{bits};
  for (int i = 0; i < 16; ++i)
    indices.values[i] = reader.Take(bits - static_cast<int>(anchors >> i & 1));
  return indices;
}

}  // namespace

DecodedTile DecodeBc7Block(const uint8_t* block) {
  if (block[0] == 0) return {};
  const int number = std::countr_zero(block[0]);
  const Bc7Mode& mode = kBc7Modes[number];
  BitReader reader(block);
  reader.Take(number + 1);
  const int partition = reader.Take(mode.partition_bits);
  const int rotation = reader.Take(mode.rotation_bits);
  const int selector = reader.Take(mode.selector_bits);
  const Endpoints ends = ReadEndpoints(mode, reader);

  uint32_t anchors = 0;
  for (int subset = 0; subset < mode.subsets; ++subset)
    anchors |= 1U << Bc7Anchor(mode.subsets, partition, subset);
  Indices color = ReadIndices(mode.index_bits, anchors, reader);
  Indices alpha =
      mode.second_index_bits > 0 ? ReadIndices(mode.second_index_bits, anchors, reader) : color;
  if (selector != 0) std::swap(color, alpha);

  DecodedTile tile;
  for (int subset = 0; subset < mode.subsets; ++subset) {
    for (uint32_t rest = Bc7Members(mode.subsets, partition, subset); rest != 0; rest &= rest - 1) {
      const int i = std::countr_zero(rest);
      for (int c = 0; c < 4; ++c) {
        const Indices& indices = c < 3 ? color : alpha;
        tile[i][c] = Bc7Interpolate(ends[2 * subset][c], ends[2 * subset + 1][c], indices.values[i],
                                    indices.bits);
      }
      if (rotation != 0) std::swap(tile[i][rotation - 1], tile[i][3]);
    }
  }
  return tile;
}

}  // namespace content
