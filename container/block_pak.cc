#include "container/block_pak.h"

#include <algorithm>
#include <cstring>

#include "base/status.h"
#include "base/text.h"
#include "container/digest.h"
#include "container/pak_file.h"
#include "container/payload_range.h"
#include "format/descriptor.h"

namespace content {
namespace {

constexpr size_t kMostRecentBytes = 8 << 20;

}  // namespace

struct BlockPak::ExpandedBlock {
  uint32_t block = 0;
  std::mutex mutex;
  absl::StatusOr<Bytes> bytes;
};

std::unique_ptr<BlockPak> BlockPak::FromBytes(std::string name, const ByteSource& file,
                                              Diagnostics& faults) {
  std::unique_ptr<BlockPak> pak(new BlockPak);
  pak->name_ = std::move(name);
  pak->file_ = file;
  absl::StatusOr<PakDirectory> decoded = DecodeBlockPak(file, pak->body_size_);
  if (!decoded.ok()) {
    faults.push_back(pak->Locate(ToDiagnostic(decoded.status())));
    return pak;
  }
  PakDirectory& directory = pak->directory_ = *std::move(decoded);
  pak->checked_ = std::vector<std::atomic<bool>>(directory.blocks.size());
  pak->SetLayer(std::move(directory.layer));
  for (const ResourceKind kind : kResourceKinds)
    pak->SetTable(kind, {Bytes(std::move(directory.tables[kind]))});
  std::vector<AssetInfo> assets;
  assets.reserve(directory.assets.size());
  for (const PakAsset& asset : directory.assets)
    assets.push_back({asset.path, AssetKey::Of(asset.path), asset.type, asset.size});
  pak->SetAssets(std::move(assets));
  return pak;
}

absl::StatusOr<std::vector<BlockPak::Piece>> BlockPak::PiecesAt(const PakPlace& place,
                                                                uint64_t skip,
                                                                uint64_t size) const {
  std::vector<Piece> pieces;
  skip += place.offset;
  for (uint32_t block = place.block; size > 0; ++block) {
    if (block >= directory_.blocks.size())
      return ContentError("pak-layout", "an asset's bytes run past the last block");
    const uint32_t length = directory_.blocks[block].size;
    if (skip >= length) {
      skip -= length;
      continue;
    }
    const auto taken = static_cast<uint32_t>(std::min(size, length - skip));
    pieces.push_back({block, static_cast<uint32_t>(std::exchange(skip, 0)), taken});
    size -= taken;
  }
  return pieces;
}

absl::StatusOr<Bytes> BlockPak::Stored(uint32_t block) const {
  const PakBlock& record = directory_.blocks[block];
  if (checked_[block]) return file_.Read(record.offset, record.stored_size);
  absl::StatusOr<Bytes> stored = ReadBlock(record, file_, body_size_);
  if (IsContentError(stored.status()))
    return ContentError("pak-block",
                        Cat("in ", name_, ", ", ToDiagnostic(stored.status()).message));
  checked_[block] = stored.ok() && file_.is_in_place();
  return stored;
}

bool BlockPak::LiesInPlace(const std::vector<Piece>& pieces) const {
  uint64_t end = directory_.blocks[pieces[0].block].offset + pieces[0].offset;
  for (const Piece& piece : pieces) {
    const PakBlock& block = directory_.blocks[piece.block];
    if (block.is_compressed() || block.offset + piece.offset != end) return false;
    end += piece.size;
  }
  return file_.is_in_place();
}

absl::StatusOr<Bytes> BlockPak::ReadInPlace(const std::vector<Piece>& pieces, uint64_t size,
                                            size_t alignment) const {
  std::vector<Bytes> checked;  // Held, so that their pages stay.
  for (const Piece& piece : pieces) {
    ASSIGN_OR_RETURN(checked.emplace_back(), Stored(piece.block));
  }
  return file_.Read(directory_.blocks[pieces[0].block].offset + pieces[0].offset, size, alignment);
}

std::shared_ptr<BlockPak::ExpandedBlock> BlockPak::Recent(uint32_t block) const {
  const std::lock_guard lock(mutex_);
  const auto found = std::find_if(recent_.begin(), recent_.end(),
                                  [&](const auto& held) { return held->block == block; });
  if (found != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, found);
    return recent_.front();
  }
  recent_.emplace_front(std::make_shared<ExpandedBlock>())->block = block;
  for (recent_bytes_ += directory_.blocks[block].size; recent_bytes_ > kMostRecentBytes;
       recent_.pop_back())
    recent_bytes_ -= directory_.blocks[recent_.back()->block].size;
  return recent_.front();
}

absl::StatusOr<Bytes> BlockPak::Expanded(uint32_t block) const {
  const PakBlock& record = directory_.blocks[block];
  if (record.size > kLargestBlock || (!record.is_compressed() && file_.is_in_place()))
    return Stored(block);
  const std::shared_ptr<ExpandedBlock> whole = Recent(block);
  const std::lock_guard lock(whole->mutex);
  if (whole->bytes.ok()) return whole->bytes;
  ASSIGN_OR_RETURN(const Bytes stored, Stored(block));
  const auto expand = [&](char* out) { return ExpandBlock(record, stored.view(), out); };
  return whole->bytes = record.is_compressed() ? MakeBytes(record.size, 1, expand) : stored;
}

absl::StatusOr<Bytes> BlockPak::Read(const PakPlace& place, uint64_t skip, uint64_t size,
                                     size_t alignment) const {
  ASSIGN_OR_RETURN(const std::vector<Piece> pieces, PiecesAt(place, skip, size));
  if (pieces.empty()) return Bytes();
  if (LiesInPlace(pieces)) return ReadInPlace(pieces, size, skip == 0 ? alignment : 1);
  const auto expands_directly = [&](const Piece& piece) {
    return piece.size == directory_.blocks[piece.block].size;
  };
  // First, so that no memory is taken on the word of a damaged block.
  std::vector<Bytes> blocks;
  for (const Piece& piece : pieces) {
    ASSIGN_OR_RETURN(blocks.emplace_back(),
                     expands_directly(piece) ? Stored(piece.block) : Expanded(piece.block));
  }
  return MakeBytes(size, alignment, [&](char* out) {
    for (size_t i = 0; i < pieces.size(); out += pieces[i++].size) {
      const PakBlock& record = directory_.blocks[pieces[i].block];
      const Bytes bytes = std::move(blocks[i]);
      if (expands_directly(pieces[i]) && record.is_compressed()) {
        RETURN_IF_ERROR(ExpandBlock(record, bytes.view(), out));
      } else {
        bytes.view().copy(out, pieces[i].size, pieces[i].offset);
      }
    }
    return absl::OkStatus();
  });
}

absl::StatusOr<Bytes> BlockPak::ReadDescriptor(const AssetKey& key) const {
  ASSIGN_OR_RETURN(const size_t position, PositionOf(key));
  const PakAsset& asset = directory_.assets[position];
  ASSIGN_OR_RETURN(Bytes descriptor, Read(asset.descriptor, 0, asset.size));
  if (asset.rows.empty()) return descriptor;
  size_t count = 0;
  ASSIGN_OR_RETURN(descriptor, RenumberRows(std::move(descriptor), [&](const RowId& /*row*/) {
                     return asset.rows[count++ % asset.rows.size()];
                   }));
  if (count != asset.rows.size())
    return ContentError("pak-layout",
                        "a descriptor and the directory differ in their count of rows");
  return descriptor;
}

absl::StatusOr<Bytes> BlockPak::ReadPayloadRange(const RowId& row, uint64_t offset,
                                                 uint64_t size) const {
  ASSIGN_OR_RETURN(const ResourceRow fields, ReadRow(row));
  RETURN_IF_ERROR(CheckRange(row, offset, size, fields.size));
  if (size == fields.size) return ReadPayload(row);
  return Read(directory_.payloads[row.kind][row.index], offset, size, PayloadAlignment(row.kind));
}

absl::StatusOr<Bytes> BlockPak::ReadPayload(const RowId& row) const {
  ASSIGN_OR_RETURN(const ResourceRow fields, ReadRow(row));
  std::unique_lock lock(mutex_);
  std::shared_ptr<const Bytes> payload = held_[row].lock();
  if (payload == nullptr) {
    lock.unlock();
    ASSIGN_OR_RETURN(Bytes read, Read(directory_.payloads[row.kind][row.index], 0, fields.size,
                                      PayloadAlignment(row.kind)));
    lock.lock();
    // Another thread may have been quicker.
    if ((payload = held_[row].lock()) == nullptr)
      held_[row] = payload = std::make_shared<const Bytes>(std::move(read));
  }
  return Bytes(payload->view(), payload);
}

absl::Status BlockPak::StreamPayload(const RowId& row, const ChunkSink& sink) const {
  ASSIGN_OR_RETURN(const ResourceRow fields, ReadRow(row));
  ASSIGN_OR_RETURN(const std::vector<Piece> pieces,
                   PiecesAt(directory_.payloads[row.kind][row.index], 0, fields.size));
  for (const Piece& piece : pieces) {
    ASSIGN_OR_RETURN(const Bytes bytes, Read({piece.block, piece.offset}, 0, piece.size));
    RETURN_IF_ERROR(sink(bytes.view()));
  }
  return absl::OkStatus();
}

absl::Status BlockPak::CheckTheRest() const {
  for (uint32_t block = 0; block < directory_.blocks.size(); ++block)
    RETURN_IF_ERROR(Stored(block).status());
  Hasher unused;
  for (const PakRange& range : UnusedRanges(directory_.blocks, body_size_))
    RETURN_IF_ERROR(file_.Stream(range.offset, range.size, unused.Sink()));
  if (unused.Finish64() != directory_.unused_hash)
    return ContentError("pak-block", "the unused room between its blocks has been changed");
  ASSIGN_OR_RETURN(const Hash128 digest, ContentDigest(*this));
  if (digest != directory_.digest)
    return ContentError("pak-directory", "its assets do not have the digest that it records");
  return absl::OkStatus();
}

Diagnostic BlockPak::Locate(Diagnostic fault) const {
  return LocateInPak(std::move(fault), name_, kBlockPakVersion);
}

}  // namespace content
