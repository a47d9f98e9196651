#include "container/block_pak.h"

#include <algorithm>
#include <cstring>
#include <new>

#include "base/status.h"
#include "base/text.h"
#include "container/digest.h"
#include "container/pak_file.h"
#include "container/payload_range.h"
#include "format/descriptor.h"

namespace content {
namespace {

constexpr size_t kMostRecentBytes = 8 << 20;

// Uninitialised. Null if there is no memory for it.
std::shared_ptr<char> Allocate(size_t size, size_t alignment) {
  const std::align_val_t aligned{std::max(alignment, alignof(std::max_align_t))};
  return {static_cast<char*>(operator new(size, aligned, std::nothrow)),
          [aligned](char* memory) { operator delete(memory, aligned); }};
}

absl::Status NoMemory(size_t size) {
  return absl::ResourceExhaustedError(Cat("there is no memory for ", size, " bytes"));
}

}  // namespace

struct BlockPak::ExpandedBlock {
  uint32_t block = 0;
  std::once_flag once;
  absl::Status status;
  std::shared_ptr<char> bytes;
};

std::unique_ptr<BlockPak> BlockPak::FromBytes(std::string name, const Bytes& bytes,
                                              Diagnostics& faults) {
  std::unique_ptr<BlockPak> pak(new BlockPak);
  pak->name_ = std::move(name);
  std::string_view body;
  absl::StatusOr<PakDirectory> decoded = DecodeBlockPak(bytes.view(), body);
  if (!decoded.ok()) {
    faults.push_back(pak->Locate(ToDiagnostic(decoded.status())));
    return pak;
  }
  PakDirectory& directory = pak->directory_ = *std::move(decoded);
  pak->body_ = bytes.Slice(0, body.size());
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

absl::Status BlockPak::Check(uint32_t block) const {
  if (checked_[block]) return absl::OkStatus();
  if (const absl::Status status = CheckBlock(directory_.blocks[block], body_.view()); !status.ok())
    return ContentError("pak-block", Cat("in ", name_, ", ", ToDiagnostic(status).message));
  checked_[block] = true;
  return absl::OkStatus();
}

std::optional<Bytes> BlockPak::Mapped(const std::vector<Piece>& pieces, size_t alignment) const {
  const uint64_t start = directory_.blocks[pieces[0].block].offset + pieces[0].offset;
  uint64_t end = start;
  for (const Piece& piece : pieces) {
    const PakBlock& block = directory_.blocks[piece.block];
    if (block.is_compressed() || block.offset + piece.offset != end) return std::nullopt;
    end += piece.size;
  }
  return start % alignment == 0 ? std::optional(body_.Slice(start, end - start)) : std::nullopt;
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

absl::Status BlockPak::Copy(const Piece& piece, char* out) const {
  const PakBlock& block = directory_.blocks[piece.block];
  if (piece.size == block.size) return ExpandBlock(block, body_.view(), out);
  if (!block.is_compressed()) {
    body_.view().copy(out, piece.size, block.offset + piece.offset);
    return absl::OkStatus();
  }
  const std::shared_ptr<ExpandedBlock> whole = Recent(piece.block);
  std::call_once(whole->once, [&] {
    whole->bytes = Allocate(block.size, 1);
    whole->status = whole->bytes == nullptr ? NoMemory(block.size)
                                            : ExpandBlock(block, body_.view(), whole->bytes.get());
  });
  RETURN_IF_ERROR(whole->status);
  std::memcpy(out, whole->bytes.get() + piece.offset, piece.size);
  return absl::OkStatus();
}

absl::StatusOr<Bytes> BlockPak::Read(const PakPlace& place, uint64_t skip, uint64_t size,
                                     size_t alignment) const {
  ASSIGN_OR_RETURN(const std::vector<Piece> pieces, PiecesAt(place, skip, size));
  if (pieces.empty()) return Bytes();
  // First, so that no memory is taken on the word of a damaged block.
  for (const Piece& piece : pieces) RETURN_IF_ERROR(Check(piece.block));
  if (std::optional<Bytes> mapped = Mapped(pieces, skip == 0 ? alignment : 1))
    return *std::move(mapped);
  const std::shared_ptr<char> memory = Allocate(size, alignment);
  if (memory == nullptr) return NoMemory(size);
  char* out = memory.get();
  for (const Piece& piece : pieces)
    RETURN_IF_ERROR(Copy(piece, std::exchange(out, out + piece.size)));
  return Bytes({memory.get(), size}, memory);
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
  return Read(directory_.payloads[row.kind][row.index], offset, size, PayloadAlignment(row.kind));
}

absl::StatusOr<Bytes> BlockPak::ReadPayload(const RowId& row) const {
  ASSIGN_OR_RETURN(const ResourceRow fields, ReadRow(row));
  return Read(directory_.payloads[row.kind][row.index], 0, fields.size, PayloadAlignment(row.kind));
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
  for (uint32_t block = 0; block < directory_.blocks.size(); ++block) RETURN_IF_ERROR(Check(block));
  Hasher unused;
  for (const PakRange& range : UnusedRanges(directory_.blocks, body_.size()))
    unused.Add(body_.view().substr(range.offset, range.size));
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
