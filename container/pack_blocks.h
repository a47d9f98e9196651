// Writes a pak of version 2.

#ifndef CONTENT_CONTAINER_PACK_BLOCKS_H_
#define CONTENT_CONTAINER_PACK_BLOCKS_H_

#include <string>

#include "container/pack.h"
#include "container/shipment.h"

namespace content {

struct BlockPakOptions {
  std::string like;  // An earlier pak, whose unchanged blocks keep their bytes and offsets.
  size_t threads = 1;
  PackProgress progress;
};

struct WrittenPak {
  Hash128 digest;  // Of its assets; for a patch, of the stack with it.
  uint64_t size = 0;
  uint64_t wasted = 0;
};

// The file appears as WritePak's does. Beside the directory and the small descriptors, a few blocks
// for each thread are in memory.
absl::StatusOr<WrittenPak> WriteBlockPak(const Container& container, const Shipment& shipment,
                                         const std::string& path, const BlockPakOptions& options);

}  // namespace content

#endif  // CONTENT_CONTAINER_PACK_BLOCKS_H_
