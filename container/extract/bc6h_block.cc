#include "container/extract/bc6h_block.h"

#include <algorithm>
#include <cstring>
#include <sstream>
#include <string>
#include <vector>

#include "container/extract/bc7_layout.h"

namespace content {
namespace {

// For each mode, the runs of bits that follow its number. "g2 0 4" is bits 0 up to 4 of the third
// endpoint's green.
constexpr const char* kBc6hRuns[] = {
    "r0 0 10 g0 0 10 b0 0 10 r1 0 10 g1 0 10 b1 0 10",
    "r0 0 10 g0 0 10 b0 0 10 r1 0 9 r0 10 11 g1 0 9 g0 10 11 b1 0 9 b0 10 11",
    "r0 0 10 g0 0 10 b0 0 10 r1 0 8 r0 11 12 r0 10 11 g1 0 8 g0 11 12 g0 10 11 b1 0 8 b0 11 12 b0 "
    "10 11",
    "r0 0 10 g0 0 10 b0 0 10 r1 0 4 r0 15 16 r0 14 15 r0 13 14 r0 12 13 r0 11 12 r0 10 11 g1 0 4 "
    "g0 15 16 g0 14 15 g0 13 14 g0 12 13 g0 11 12 g0 10 11 b1 0 4 b0 15 16 b0 14 15 b0 13 14 b0 12 "
    "13 b0 11 12 b0 10 11",
    "r0 0 6 g3 4 5 b3 0 1 b3 1 2 b2 4 5 g0 0 6 g2 5 6 b2 5 6 b3 2 3 g2 4 5 b0 0 6 g3 5 6 b3 3 4 b3 "
    "5 6 b3 4 5 r1 0 6 g2 0 4 g1 0 6 g3 0 4 b1 0 6 b2 0 4 r2 0 6 r3 0 6",
    "g2 5 6 g3 4 5 g3 5 6 r0 0 7 b3 0 1 b3 1 2 b2 4 5 g0 0 7 b2 5 6 b3 2 3 g2 4 5 b0 0 7 b3 3 4 b3 "
    "5 6 b3 4 5 r1 0 6 g2 0 4 g1 0 6 g3 0 4 b1 0 6 b2 0 4 r2 0 6 r3 0 6",
    "r0 0 8 g3 4 5 b2 4 5 g0 0 8 b3 2 3 g2 4 5 b0 0 8 b3 3 4 b3 4 5 r1 0 6 g2 0 4 g1 0 5 b3 0 1 g3 "
    "0 4 b1 0 5 b3 1 2 b2 0 4 r2 0 6 r3 0 6",
    "r0 0 8 b3 0 1 b2 4 5 g0 0 8 g2 5 6 g2 4 5 b0 0 8 g3 5 6 b3 4 5 r1 0 5 g3 4 5 g2 0 4 g1 0 6 g3 "
    "0 4 b1 0 5 b3 1 2 b2 0 4 r2 0 5 b3 2 3 r3 0 5 b3 3 4",
    "r0 0 8 b3 1 2 b2 4 5 g0 0 8 b2 5 6 g2 4 5 b0 0 8 b3 5 6 b3 4 5 r1 0 5 g3 4 5 g2 0 4 g1 0 5 b3 "
    "0 1 g3 0 4 b1 0 6 b2 0 4 r2 0 5 b3 2 3 r3 0 5 b3 3 4",
    "r0 0 9 b2 4 5 g0 0 9 g2 4 5 b0 0 9 b3 4 5 r1 0 5 g3 4 5 g2 0 4 g1 0 5 b3 0 1 g3 0 4 b1 0 5 b3 "
    "1 2 b2 0 4 r2 0 5 b3 2 3 r3 0 5 b3 3 4",
    "g2 4 5 b2 4 5 b3 4 5 r0 0 10 g0 0 10 b0 0 10 r1 0 5 g3 4 5 g2 0 4 g1 0 5 b3 0 1 g3 0 4 b1 0 5 "
    "b3 1 2 b2 0 4 r2 0 5 b3 2 3 r3 0 5 b3 3 4",
    "r0 0 10 g0 0 10 b0 0 10 r1 0 5 r0 10 11 g2 0 4 g1 0 4 g0 10 11 b3 0 1 g3 0 4 b1 0 4 b0 10 11 "
    "b3 1 2 b2 0 4 r2 0 5 b3 2 3 r3 0 5 b3 3 4",
    "r0 0 10 g0 0 10 b0 0 10 r1 0 4 r0 10 11 g3 4 5 g2 0 4 g1 0 5 g0 10 11 g3 0 4 b1 0 4 b0 10 11 "
    "b3 1 2 b2 0 4 r2 0 4 b3 0 1 b3 2 3 r3 0 4 g2 4 5 b3 3 4",
    "r0 0 10 g0 0 10 b0 0 10 r1 0 4 r0 10 11 b2 4 5 g2 0 4 g1 0 4 g0 10 11 b3 0 1 g3 0 4 b1 0 5 b0 "
    "10 11 b2 0 4 r2 0 4 b3 1 2 b3 2 3 r3 0 4 b3 4 5 b3 3 4",
};

struct BitRun {
  int channel = 0;
  int endpoint = 0;
  int first = 0;
  int count = 0;
};

const std::vector<BitRun>& RunsOf(int mode) {
  static const auto* const modes = [] {
    auto* all = new std::vector<std::vector<BitRun>>;
    for (const char* text : kBc6hRuns) {
      std::vector<BitRun>& runs = all->emplace_back();
      std::istringstream words(text);
      std::string name;
      for (int first = 0, end = 0; words >> name >> first >> end;)
        runs.push_back({name[0] == 'r'   ? 0
                        : name[0] == 'g' ? 1
                                         : 2,
                        name[1] - '0', first, end - first});
    }
    return all;
  }();
  return (*modes)[mode];
}

using BlockBits = unsigned __int128;

int NumberBits(const Bc6hMode& mode) { return mode.number < 2 ? 2 : 5; }
int IndexBits(const Bc6hMode& mode) { return mode.subsets == 1 ? 4 : 3; }
int LowBits(int value, int count) { return value & ((1 << count) - 1); }

int SubsetOf(const Bc6hMode& mode, int partition, int texel) {
  return mode.subsets == 1 ? 0 : static_cast<int>(Bc7Members(2, partition, 1) >> texel & 1);
}

int StoredIndexBits(const Bc6hMode& mode, int partition, int texel) {
  const bool is_anchor = texel == 0 || (mode.subsets == 2 && texel == Bc7Anchor(2, partition, 1));
  return IndexBits(mode) - (is_anchor ? 1 : 0);
}

int WidenEndpoint(int value, int bits) {
  if (bits == 16 || value == 0) return value;
  return value == (1 << bits) - 1 ? 0xFFFF : ((value << 16) + 0x8000) >> bits;
}

}  // namespace

void PackBc6hBlock(Bc6hBlock block, uint8_t* bytes) {
  const Bc6hMode& mode = kBc6hModes[block.mode];
  if (mode.subsets == 2 && block.indices[Bc7Anchor(2, block.partition, 1)] > 3) {
    std::swap(block.endpoints[2], block.endpoints[3]);
    for (int i = 0; i < 16; ++i) block.indices[i] ^= 7 * SubsetOf(mode, block.partition, i);
  }
  for (int end = 1; end < 4 && mode.other_bits[0] < mode.endpoint_bits; ++end) {
    for (int c = 0; c < 3; ++c) block.endpoints[end][c] -= block.endpoints[0][c];
  }
  BlockBits bits = mode.number;
  int at = NumberBits(mode);
  const auto put = [&](int value, int count) {
    bits |= static_cast<BlockBits>(LowBits(value, count)) << at;
    at += count;
  };
  for (const BitRun& run : RunsOf(block.mode))
    put(block.endpoints[run.endpoint][run.channel] >> run.first, run.count);
  if (mode.subsets == 2) put(block.partition, 5);
  for (int i = 0; i < 16; ++i) put(block.indices[i], StoredIndexBits(mode, block.partition, i));
  std::memcpy(bytes, &bits, sizeof bits);
}

std::array<std::array<uint16_t, 4>, 16> DecodeBc6hBlock(const uint8_t* bytes) {
  constexpr uint16_t kOne = 0x3C00;
  std::array<std::array<uint16_t, 4>, 16> tile;
  tile.fill({0, 0, 0, kOne});
  const Bc6hMode* mode = std::find_if(
      std::begin(kBc6hModes), std::end(kBc6hModes),
      [&](const Bc6hMode& one) { return LowBits(bytes[0], NumberBits(one)) == one.number; });
  if (mode == std::end(kBc6hModes)) return tile;
  BlockBits bits = 0;
  std::memcpy(&bits, bytes, sizeof bits);
  const auto take = [&](int count) {
    const int value = LowBits(static_cast<uint16_t>(bits), count);
    bits >>= count;
    return value;
  };
  take(NumberBits(*mode));
  int ends[4][3] = {};
  for (const BitRun& run : RunsOf(static_cast<int>(mode - kBc6hModes)))
    ends[run.endpoint][run.channel] |= take(run.count) << run.first;
  const int partition = mode->subsets == 2 ? take(5) : 0;
  for (int end = 3; end >= 0; --end) {
    for (int c = 0; c < 3; ++c) {
      int value = ends[end][c];
      if (const int sign = 1 << (mode->other_bits[c] - 1);
          end > 0 && mode->other_bits[c] < mode->endpoint_bits)
        value = LowBits(ends[0][c] + (value ^ sign) - sign, mode->endpoint_bits);
      ends[end][c] = WidenEndpoint(value, mode->endpoint_bits);
    }
  }
  for (int i = 0; i < 16; ++i) {
    const int index = take(StoredIndexBits(*mode, partition, i));
    const int first = 2 * SubsetOf(*mode, partition, i);
    for (int c = 0; c < 3; ++c)
      tile[i][c] =
          Bc7Interpolate(ends[first][c], ends[first + 1][c], index, IndexBits(*mode)) * 31 >> 6;
  }
  return tile;
}

}  // namespace content
