// One BC7 block, as the search describes it and as it is stored.

#ifndef CONTENT_COOKER_IMPORTERS_BLOCK_BC7_BLOCK_H_
#define CONTENT_COOKER_IMPORTERS_BLOCK_BC7_BLOCK_H_

#include <cstddef>
#include <cstdint>

namespace content {

inline constexpr size_t kBc7BlockSize = 16;

struct Bc7Block {
  int mode = 0;
  int partition = 0;
  int rotation = 0;
  int selector = 0;
  // For each subset, two texels that the mode can store exactly, before rotation.
  uint32_t endpoints[3][2] = {};
  // Four bits for each texel, the first lowest. An anchor's may have any value.
  uint64_t indices = 0;
  uint64_t alpha_indices = 0;  // In the modes that have two sets.
};

// Decodes to exactly this texel.
Bc7Block FlatBc7Block(uint32_t texel);

void PackBc7Block(Bc7Block block, uint8_t* target);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_BLOCK_BC7_BLOCK_H_
