// The BC6H search, compiled once for each kind of processor.

#ifndef CONTENT_COOKER_IMPORTERS_BLOCK_BC6H_PATHS_H_
#define CONTENT_COOKER_IMPORTERS_BLOCK_BC6H_PATHS_H_

#include <cstddef>

#include "container/extract/bc6h_block.h"
#include "cooker/importers/block/tiles.h"

namespace content {

// Finds a block for each tile, trying that many partitions: 1 or 2. A block depends on neither the
// other tiles nor the function.
using Bc6hSearchFunction = void (*)(const HdrTile* tiles, size_t count, int partitions,
                                    Bc6hBlock* blocks);

Bc6hSearchFunction PortableBc6hSearch();

// Null if this processor cannot run it.
Bc6hSearchFunction Avx2Bc6hSearch();

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_BLOCK_BC6H_PATHS_H_
