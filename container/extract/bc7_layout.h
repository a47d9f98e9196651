// What the BC7 format fixes, for its encoder and its decoder. The source is the appendix of
// ARB_texture_compression_bptc.

#ifndef CONTENT_CONTAINER_EXTRACT_BC7_LAYOUT_H_
#define CONTENT_CONTAINER_EXTRACT_BC7_LAYOUT_H_

#include <cstdint>

namespace content {

// The widths of a block's fields. They follow the mode's number, which is in unary.
struct Bc7Mode {
  int subsets;
  int partition_bits;
  int rotation_bits;
  int selector_bits;
  int color_bits;
  int alpha_bits;
  int parity_bits;  // For each subset: one for each endpoint, one that both share, or none.
  int index_bits;
  int second_index_bits;
};

inline constexpr Bc7Mode kBc7Modes[8] = {{3, 4, 0, 0, 4, 0, 2, 3, 0}, {2, 6, 0, 0, 6, 0, 1, 3, 0},
                                         {3, 6, 0, 0, 5, 0, 0, 2, 0}, {2, 6, 0, 0, 7, 0, 2, 2, 0},
                                         {1, 0, 2, 1, 5, 6, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 2, 2},
                                         {1, 0, 0, 0, 7, 7, 2, 4, 0}, {2, 6, 0, 0, 5, 5, 2, 2, 0}};

// Widens a stored endpoint, with its parity bit if it has one, to eight bits.
constexpr int Bc7Expand(int value, int bits) {
  return value << (8 - bits) | value >> (2 * bits - 8);
}

constexpr int Bc7Interpolate(int first, int second, int index, int index_bits) {
  const int last = (1 << index_bits) - 1;
  const int weight = (index * 64 + last / 2) / last;
  return (first * (64 - weight) + second * weight + 32) >> 6;
}

// By partition: the second subset of two, then the second and the third of three.
inline constexpr uint16_t kBc7Members[3][64] = {
    {0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80,
     0xE800, 0xFFE8, 0xFF00, 0xFFF0, 0xF000, 0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310,
     0x3100, 0x8CCE, 0x088C, 0x3110, 0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C, 0xAAAA,
     0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696, 0xA55A, 0x73CE, 0x13C8, 0x324C, 0x3BDC,
     0x6996, 0xC33C, 0x9966, 0x0660, 0x0272, 0x04E4, 0x4E40, 0x2720, 0xC936, 0x936C, 0x39C6,
     0x639C, 0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22},
    {0x08CC, 0x8CC8, 0xCC80, 0xEC00, 0x3300, 0x00CC, 0xFF00, 0xCCCC, 0x0F00, 0x0FF0, 0x00F0,
     0x4444, 0x6666, 0x2222, 0x136C, 0x008C, 0x36C8, 0x08CE, 0x3330, 0xF000, 0x00EE, 0x8888,
     0x22C0, 0x4430, 0x0C22, 0x0344, 0x6996, 0x9960, 0x0330, 0x0066, 0xC22C, 0x8C00, 0x1300,
     0xC400, 0x004C, 0x2222, 0x00F0, 0x2492, 0x2942, 0xC30C, 0xC03C, 0x00AA, 0xAA00, 0x3030,
     0xC0C0, 0x9090, 0xA00A, 0xAAA0, 0x0AAA, 0xE0E0, 0x7070, 0x6660, 0x0EE0, 0x0770, 0x0666,
     0x6600, 0x0066, 0x0CC0, 0x0330, 0x6000, 0x8080, 0x1010, 0x000A, 0x08CE},
    {0xF600, 0x7300, 0x3310, 0x00CE, 0xCC00, 0xCC00, 0x00CC, 0x3300, 0xF000, 0xF000, 0xFF00,
     0x8888, 0x8888, 0xCCCC, 0xEC80, 0x7310, 0xC800, 0x3100, 0xCCC0, 0x0CCC, 0xEE00, 0x7700,
     0xCC00, 0x3300, 0x00CC, 0xFC88, 0x0660, 0x6600, 0xC88C, 0xF900, 0x0CC0, 0x7310, 0xEC80,
     0x08CE, 0xEC80, 0x4444, 0x0F00, 0x4924, 0x4294, 0x0C30, 0x03C0, 0xFF00, 0x5500, 0xCCCC,
     0x0C0C, 0x6666, 0x0FF0, 0x5550, 0xF000, 0x0E0E, 0x8888, 0x9990, 0xE00E, 0x8888, 0xF000,
     0x9900, 0xFF00, 0xC00C, 0xCCCC, 0x9000, 0x0808, 0xEEEE, 0xFFF0, 0x7310}};
inline constexpr uint8_t kBc7Anchors[3][64] = {
    {15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2,  8, 2, 2, 8,
     8,  15, 2,  8,  2,  2,  8,  8,  2,  2,  15, 15, 6,  8,  2,  8,  15, 15, 2, 8, 2, 2,
     2,  15, 15, 6,  6,  2,  6,  8,  15, 15, 2,  2,  15, 15, 15, 15, 15, 2,  2, 15},
    {3,  3,  15, 15, 8, 3,  15, 15, 8,  8,  6, 6,  6, 5,  3, 3,  3,  3,  8,  15, 3,  3,
     6,  10, 5,  8,  8, 6,  8,  5,  15, 15, 8, 15, 3, 5,  6, 10, 8,  15, 15, 3,  15, 5,
     15, 15, 15, 15, 3, 15, 5,  5,  5,  8,  5, 10, 5, 10, 8, 13, 15, 12, 3,  3},
    {15, 8, 8, 3,  15, 15, 3,  8,  15, 15, 15, 15, 15, 15, 15, 8,  15, 8,  15, 3,  15, 8,
     15, 8, 3, 15, 6,  10, 15, 15, 10, 8,  15, 3,  15, 10, 10, 8,  9,  10, 6,  15, 8,  15,
     3,  6, 6, 8,  15, 3,  15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 3,  15, 15, 8}};

// Bit i is set if texel i, counted in reading order, is in the subset.
constexpr uint32_t Bc7Members(int subsets, int partition, int subset) {
  if (subset > 0) return kBc7Members[subsets + subset - 3][partition];
  uint32_t rest = 0xFFFF;
  for (int other = 1; other < subsets; ++other) rest ^= kBc7Members[subsets + other - 3][partition];
  return rest;
}

// The texel of a subset whose index is stored without its high bit, which must be zero.
constexpr int Bc7Anchor(int subsets, int partition, int subset) {
  return subset == 0 ? 0 : kBc7Anchors[subsets + subset - 3][partition];
}

}  // namespace content

#endif  // CONTENT_CONTAINER_EXTRACT_BC7_LAYOUT_H_
