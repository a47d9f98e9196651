// What a BC6H search takes and gives.

#ifndef CONTENT_COOKER_IMPORTERS_BLOCK_BC6H_TASK_H_
#define CONTENT_COOKER_IMPORTERS_BLOCK_BC6H_TASK_H_

#include <cstddef>

#include "container/extract/bc6h_block.h"
#include "cooker/importers/block/tiles.h"

namespace content {

// Finds a block for each tile, trying that many partitions: 1 or 2. A block depends on neither the
// other tiles nor the function.
using Bc6hSearchFunction = void (*)(const HdrTile* tiles, size_t count, int partitions,
                                    Bc6hBlock* blocks);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_BLOCK_BC6H_TASK_H_
