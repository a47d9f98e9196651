// The fields of a BC6H block, and where its bits hold them, as ARB_texture_compression_bptc has it.
// Only the unsigned form.

#ifndef CONTENT_CONTAINER_EXTRACT_BC6H_BLOCK_H_
#define CONTENT_CONTAINER_EXTRACT_BC6H_BLOCK_H_

#include <array>
#include <cstdint>

namespace content {

struct Bc6hMode {
  int number;  // Its low bits.
  int subsets;
  int endpoint_bits;
  // Of each channel's other endpoints. With fewer than endpoint_bits, they are differences.
  int other_bits[3];
};

// Those of one subset, then those of two; each from coarse endpoints to fine.
inline constexpr Bc6hMode kBc6hModes[] = {
    {3, 1, 10, {10, 10, 10}}, {7, 1, 11, {9, 9, 9}}, {11, 1, 12, {8, 8, 8}}, {15, 1, 16, {4, 4, 4}},
    {30, 2, 6, {6, 6, 6}},    {1, 2, 7, {6, 6, 6}},  {18, 2, 8, {6, 5, 5}},  {22, 2, 8, {5, 6, 5}},
    {26, 2, 8, {5, 5, 6}},    {14, 2, 9, {5, 5, 5}}, {0, 2, 10, {5, 5, 5}},  {2, 2, 11, {5, 4, 4}},
    {6, 2, 11, {4, 5, 4}},    {10, 2, 11, {4, 4, 5}}};

inline constexpr int kBc6hBlockSize = 16;

struct Bc6hBlock {
  int mode;  // A position in kBc6hModes.
  int partition;
  int endpoints[4][3];  // Two for each subset; whole, and not differences.
  int indices[16];
};

// The differences must fit the mode, and the first index must lack its high bit.
void PackBc6hBlock(Bc6hBlock block, uint8_t* bytes);

// Sixteen texels of RGBA16F. Takes any 16 bytes. Those of no mode give black, as on a GPU.
std::array<std::array<uint16_t, 4>, 16> DecodeBc6hBlock(const uint8_t* bytes);

}  // namespace content

#endif  // CONTENT_CONTAINER_EXTRACT_BC6H_BLOCK_H_
