// Finds what a new pak can keep of an earlier one's blocks.

#ifndef CONTENT_CONTAINER_KEPT_BLOCKS_H_
#define CONTENT_CONTAINER_KEPT_BLOCKS_H_

#include <map>
#include <optional>
#include <vector>

#include "container/block_plan.h"

namespace content {

class KeptBlocks {
 public:
  // Keeps each block of which at least half is among `items`.
  static absl::StatusOr<KeptBlocks> Of(const BlockPak& old, const std::vector<PakItem>& items);

  // Where the item lies in the earlier pak, if all those blocks are kept; otherwise nothing.
  const std::vector<BlockPak::Piece>& PiecesOf(size_t item) const { return pieces_[item]; }
  uint64_t dead_bytes() const { return dead_bytes_; }

  // For a large item that has changed in places: gives, once, a block that was not kept and that
  // expands to these bytes.
  absl::StatusOr<std::optional<PakBlock>> TakeEqual(std::string_view bytes);

 private:
  explicit KeptBlocks(const BlockPak& old) : old_(&old) {}

  const BlockPak* old_;
  std::vector<std::vector<BlockPak::Piece>> pieces_;
  uint64_t dead_bytes_ = 0;
  std::multimap<uint32_t, uint32_t> spare_by_size_;
  std::multimap<Hash128, uint32_t> spare_by_hash_;  // Those of the sizes asked for so far.
};

}  // namespace content

#endif  // CONTENT_CONTAINER_KEPT_BLOCKS_H_
