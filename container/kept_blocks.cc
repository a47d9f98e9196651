#include "container/kept_blocks.h"

#include <algorithm>

#include "base/archive.h"
#include "base/status.h"

namespace content {
namespace {

Hash128 IdentityOf(const ResourceRow& row) { return HashBytes(RowIdentity(row)); }

absl::StatusOr<std::map<Hash128, PakPlace>> FindPlaces(const BlockPak& pak) {
  const PakDirectory& directory = pak.directory();
  std::map<Hash128, PakPlace> places;
  for (const PakAsset& asset : directory.assets) {
    ASSIGN_OR_RETURN(const Bytes descriptor, pak.Read(asset.descriptor, 0, asset.size));
    places.emplace(HashBytes(descriptor.view()), asset.descriptor);
  }
  for (const ResourceKind kind : kResourceKinds) {
    for (uint32_t index = 0; index < pak.RowCount(kind); ++index) {
      ASSIGN_OR_RETURN(const ResourceRow row, pak.ReadRow({kind, index}));
      places.emplace(IdentityOf(row), directory.payloads[kind][index]);
    }
  }
  return places;
}

}  // namespace

absl::StatusOr<KeptBlocks> KeptBlocks::Of(const BlockPak& old, const std::vector<PakItem>& items) {
  ASSIGN_OR_RETURN(const auto places, FindPlaces(old));
  const std::vector<PakBlock>& blocks = old.directory().blocks;
  KeptBlocks kept(old);
  std::vector<uint64_t> used(blocks.size());
  for (const PakItem& item : items) {
    std::vector<BlockPak::Piece>& pieces = kept.pieces_.emplace_back();
    const auto found =
        places.find(item.asset == nullptr ? IdentityOf(item.row) : item.asset->descriptor_hash);
    if (found == places.end()) continue;
    ASSIGN_OR_RETURN(pieces, old.PiecesAt(found->second, 0, item.size));
    for (const BlockPak::Piece& piece : pieces)
      used[piece.block] += AlignUp(piece.size, item.alignment);
  }
  const auto is_kept = [&](uint32_t block) {
    return used[block] != 0 && 2 * used[block] >= blocks[block].size;
  };
  for (std::vector<BlockPak::Piece>& pieces : kept.pieces_) {
    if (!std::all_of(pieces.begin(), pieces.end(),
                     [&](const BlockPak::Piece& piece) { return is_kept(piece.block); }))
      pieces.clear();
  }
  for (uint32_t index = 0; index < blocks.size(); ++index) {
    const PakBlock& block = blocks[index];
    if (!is_kept(index)) {
      kept.spare_by_size_.emplace(block.size, index);
    } else if (used[index] < block.size) {
      kept.dead_bytes_ += block.stored_size * (block.size - used[index]) / block.size;
    }
  }
  return kept;
}

absl::StatusOr<std::optional<PakBlock>> KeptBlocks::TakeEqual(std::string_view bytes) {
  while (const auto spare = spare_by_size_.extract(static_cast<uint32_t>(bytes.size()))) {
    ASSIGN_OR_RETURN(const Bytes held, old_->Read({spare.mapped()}, 0, spare.key()));
    spare_by_hash_.emplace(HashBytes(held.view()), spare.mapped());
  }
  const auto equal = spare_by_hash_.extract(HashBytes(bytes));
  return equal ? std::optional(old_->directory().blocks[equal.mapped()]) : std::nullopt;
}

}  // namespace content
