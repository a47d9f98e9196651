// What a BC7 search takes and gives.

#ifndef CONTENT_COOKER_IMPORTERS_BLOCK_BC7_TASK_H_
#define CONTENT_COOKER_IMPORTERS_BLOCK_BC7_TASK_H_

#include <cstddef>

#include "cooker/importers/block/bc7_block.h"
#include "cooker/importers/block/tiles.h"

namespace content {

// Each member is a group of modes, which a block tries if its squared error so far is above this.
struct Bc7Effort {
  float two_subsets;
  float separate_channel;
  float three_subsets;
  int partitions;   // How many of the most promising each mode tries: 1 to kMaxBc7Partitions.
  int refinements;  // How often a line is fitted again to the indices that it gave.
};

inline constexpr int kMaxBc7Partitions = 4;

// A tile and the best block for it so far.
struct Bc7Task {
  Tile tile;
  Bc7Block block;
  float error;
};

// Finds each task's block. The tiles are all opaque, or are treated as if none were. A block
// depends on neither the other tasks nor the function.
using Bc7SearchFunction = void (*)(Bc7Task* tasks, size_t count, bool opaque,
                                   const Bc7Effort& effort);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_BLOCK_BC7_TASK_H_
