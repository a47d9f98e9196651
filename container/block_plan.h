// Decides what each block of a pak of version 2 holds, before any is compressed. It depends only on
// the content and on the earlier pak, so any number of threads write the same bytes.

#ifndef CONTENT_CONTAINER_BLOCK_PLAN_H_
#define CONTENT_CONTAINER_BLOCK_PLAN_H_

#include <functional>
#include <string_view>
#include <vector>

#include "container/block_pak.h"
#include "container/shipment.h"

namespace content {

// One distinct descriptor or payload.
struct PakItem {
  const ShippedAsset* asset = nullptr;  // For a descriptor.
  RowId from;                           // For a payload.
  ResourceRow row;
  uint32_t size = 0;
  uint32_t stride = 0;
  uint32_t alignment = 1;
  bool stays_mapped = false;
  bool is_checked = false;  // Against its hash.
  PakPlace place;
};

struct PlannedBlock {
  struct Part {
    size_t item = 0;
    uint32_t from = 0;  // Within the item.
    uint32_t size = 0;
    uint32_t at = 0;  // Within the block.
  };

  std::vector<Part> parts;  // None for a block that is kept from the earlier pak.
  PakBlock record;          // Of a new one, only the size is known.
  uint32_t stride = 0;
  uint32_t alignment = 1;
  bool stays_mapped = false;
};

struct BlockPlan {
  PakDirectory directory;  // Without its blocks.
  std::vector<PakItem> items;
  std::vector<PlannedBlock> blocks;
  uint64_t dead_bytes = 0;  // About how much of the kept blocks nothing uses.
};

// Safe from several threads.
using ReadItem =
    std::function<absl::StatusOr<Bytes>(const PakItem& item, uint32_t offset, uint32_t size)>;

// Fails unless `bytes`, which have been all of the item's, have its hash.
absl::Status CheckItem(const PakItem& item, const Hasher& bytes);

// The plan points into `shipment`. `like` may be null.
absl::StatusOr<BlockPlan> PlanBlocks(const Shipment& shipment, const BlockPak* like,
                                     const ReadItem& read, size_t threads);

}  // namespace content

#endif  // CONTENT_CONTAINER_BLOCK_PLAN_H_
