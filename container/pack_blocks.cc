#include "container/pack_blocks.h"

#include <algorithm>
#include <mutex>

#include "base/archive.h"
#include "base/file_system.h"
#include "base/parallel.h"
#include "base/status.h"
#include "base/text.h"
#include "container/block_plan.h"

namespace content {
namespace {

class ItemReader {
 public:
  explicit ItemReader(const Container& container) : container_(container) {}

  absl::StatusOr<Bytes> Read(const PakItem& item, uint32_t offset, uint32_t size) {
    if (item.asset == nullptr && item.from.index == 0)
      return Bytes(RowZero(item.from.kind).bytes.substr(offset, size));
    if (item.asset == nullptr) return container_.ReadPayloadRange(item.from, offset, size);
    if (!item.asset->descriptor.empty())
      return Bytes(item.asset->descriptor, nullptr).Slice(offset, size);
    const std::lock_guard lock(mutex_);
    if (last_asset_ != item.asset) {
      ASSIGN_OR_RETURN(last_descriptor_, ReadUnnumbered(container_, item.asset->info.key));
      last_asset_ = item.asset;
    }
    return last_descriptor_.Slice(offset, size);
  }

 private:
  const Container& container_;
  std::mutex mutex_;  // Guards the next two, which spare a read for each block of a large one.
  const ShippedAsset* last_asset_ = nullptr;
  Bytes last_descriptor_;
};

// The holes among the kept blocks, and the end of the file.
class Room {
 public:
  explicit Room(const std::vector<PakBlock>& kept) {
    for (const PakBlock& block : kept) end_ = std::max(end_, block.offset + block.stored_size);
    holes_ = UnusedRanges(kept, end_);
  }

  uint64_t end() const { return end_; }

  // Gives the start of the padding. It stays in one hole for as long as it can, and then takes the
  // largest, so that few of a store's chunks change.
  uint64_t Take(uint64_t size, uint64_t alignment) {
    const auto needed = [&](uint64_t at) { return AlignUp(at, alignment) - at + size; };
    const auto fits = [&] {
      return last_ < holes_.size() && needed(holes_[last_].offset) <= holes_[last_].size;
    };
    if (!fits())
      last_ =
          std::max_element(holes_.begin(), holes_.end(),
                           [](const PakRange& a, const PakRange& b) { return a.size < b.size; }) -
          holes_.begin();
    if (!fits()) return std::exchange(end_, end_ + needed(end_));
    PakRange& hole = holes_[last_];
    hole.size -= needed(hole.offset);
    return std::exchange(hole.offset, hole.offset + needed(hole.offset));
  }

 private:
  std::vector<PakRange> holes_;
  size_t last_ = SIZE_MAX;
  uint64_t end_ = kPakHeaderSize;
};

std::vector<PakBlock> KeptOf(const BlockPlan& plan) {
  std::vector<PakBlock> kept;
  for (const PlannedBlock& block : plan.blocks) {
    if (block.parts.empty()) kept.push_back(block.record);
  }
  return kept;
}

class BlockWriter {
 public:
  BlockWriter(const File& file, BlockPlan plan, const ReadItem& read,
              const BlockPakOptions& options)
      : file_(file), plan_(std::move(plan)), read_(read), options_(options), room_(KeptOf(plan_)) {}

  absl::StatusOr<WrittenPak> Write() {
    if (!options_.like.empty()) RETURN_IF_ERROR(CopyKeptBlocks());
    RETURN_IF_ERROR(file_.WriteAt(0, EncodeBlockPakHeader()));
    for (const PlannedBlock& block : plan_.blocks)
      total_ += block.parts.empty() ? 0 : block.record.size;
    std::vector<std::unique_ptr<Made>> made(plan_.blocks.size());
    RETURN_IF_ERROR(InOrder(
        made.size(), options_.threads,
        [&](size_t i) { return Make(plan_.blocks[i], *(made[i] = std::make_unique<Made>())); },
        [&](size_t i) { return Place(plan_.blocks[i], *std::exchange(made[i], nullptr)); }));
    return Finish();
  }

 private:
  struct Made {
    std::string plain;
    PackedBlock packed;
  };

  // The holes come too, since a store would send any other bytes there.
  absl::Status CopyKeptBlocks() {
    ASSIGN_OR_RETURN(const File old, File::Open(options_.like, File::Mode::kRead));
    uint64_t at = 0;
    RETURN_IF_ERROR(old.Stream(0, room_.end(), [&](std::string_view chunk) {
      return file_.WriteAt(std::exchange(at, at + chunk.size()), chunk);
    }));
    for (PakBlock block : KeptOf(plan_)) {
      const uint64_t offset = std::exchange(block.offset, block.padding);
      const uint32_t size = std::min(block.stored_size, kLargestBlock) + block.padding;
      ASSIGN_OR_RETURN(const std::string bytes, file_.ReadAt(offset - block.padding, size));
      if (!ReadBlock(block, Bytes(bytes, nullptr), bytes.size()).ok())
        return ContentError("pak-block",
                            Cat(options_.like, ": the block at offset ", offset, " is damaged"));
    }
    return absl::OkStatus();
  }

  absl::Status Make(const PlannedBlock& block, Made& made) const {
    if (block.parts.empty()) return absl::OkStatus();
    made.plain.resize(block.record.size);
    for (const PlannedBlock::Part& part : block.parts) {
      ASSIGN_OR_RETURN(const Bytes bytes, read_(plan_.items[part.item], part.from, part.size));
      bytes.view().copy(made.plain.data() + part.at, part.size);
    }
    made.packed =
        block.stays_mapped ? StoreBlock(made.plain) : CompressBlock(made.plain, block.stride);
    return absl::OkStatus();
  }

  absl::Status CheckParts(const PlannedBlock& block, std::string_view plain) {
    for (const PlannedBlock::Part& part : block.parts) {
      const PakItem& item = plan_.items[part.item];
      if (item.is_checked || item.asset != nullptr) continue;
      if (part.from == 0) hasher_ = Hasher();
      hasher_.Add(plain.substr(part.at, part.size));
      if (part.from + part.size == item.size) RETURN_IF_ERROR(CheckItem(item, hasher_));
    }
    return absl::OkStatus();
  }

  absl::Status Place(const PlannedBlock& block, const Made& made) {
    std::vector<PakBlock>& records = plan_.directory.blocks;
    if (block.parts.empty()) {
      records.push_back(block.record);
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(CheckParts(block, made.plain));
    PakBlock record = made.packed.record;
    const PlannedBlock::Part& first = block.parts[0];
    if (block.stays_mapped && first.from != 0) {
      record.offset = records.back().offset + records.back().stored_size;
    } else {
      const uint64_t alignment = record.is_compressed() ? 1 : block.alignment;
      const uint32_t whole = block.stays_mapped ? plan_.items[first.item].size : 0;
      const uint64_t start = room_.Take(std::max(whole, record.stored_size), alignment);
      record.offset = AlignUp(start, alignment);
      record.padding = static_cast<uint8_t>(record.offset - start);
      RETURN_IF_ERROR(file_.WriteAt(start, std::string(record.padding, '\0')));
    }
    records.push_back(record);
    done_ += record.size;
    if (options_.progress) options_.progress(done_, total_);
    return file_.WriteAt(record.offset, made.packed.bytes);
  }

  absl::StatusOr<WrittenPak> Finish() {
    PakDirectory& directory = plan_.directory;
    const bool is_patch = directory.layer.kind == LayerRecord::Kind::kPatch;
    WrittenPak written{is_patch ? directory.layer.after : directory.digest, 0, plan_.dead_bytes};
    Hasher unused;
    for (const PakRange& range : UnusedRanges(directory.blocks, room_.end())) {
      RETURN_IF_ERROR(file_.Stream(range.offset, range.size, unused.Sink()));
      written.wasted += range.size;
    }
    directory.unused_hash = unused.Finish64();
    const std::string end = EncodeBlockPakEnd(directory);
    written.size = room_.end() + end.size();
    RETURN_IF_ERROR(file_.WriteAt(room_.end(), end));
    return written;
  }

  const File& file_;
  BlockPlan plan_;
  const ReadItem& read_;
  const BlockPakOptions& options_;
  Room room_;
  Hasher hasher_;  // Of the item that is being placed.
  uint64_t done_ = 0;
  uint64_t total_ = 0;
};

absl::StatusOr<std::unique_ptr<BlockPak>> OpenEarlier(const std::string& path) {
  if (path.empty()) return nullptr;
  ASSIGN_OR_RETURN(const ByteSource bytes, ByteSource::Map(path, 0, std::nullopt));
  if (!IsBlockPak(bytes))
    return absl::InvalidArgumentError(
        Cat(path, " is no compressed pak, so it has no blocks for another to keep"));
  Diagnostics faults;
  std::unique_ptr<BlockPak> pak = BlockPak::FromBytes(path, bytes, faults);
  RETURN_IF_ERROR(FirstFault(faults));
  return pak;
}

}  // namespace

absl::StatusOr<WrittenPak> WriteBlockPak(const Container& container, const Shipment& shipment,
                                         const std::string& path, const BlockPakOptions& options) {
  ASSIGN_OR_RETURN(const std::unique_ptr<BlockPak> like, OpenEarlier(options.like));
  ItemReader reader(container);
  const ReadItem read = [&](const PakItem& item, uint32_t offset, uint32_t size) {
    return reader.Read(item, offset, size);
  };
  WrittenPak written;
  RETURN_IF_ERROR(ReplacePak(path, [&](const File& file) -> absl::Status {
    ASSIGN_OR_RETURN(BlockPlan plan, PlanBlocks(shipment, like.get(), read, options.threads));
    ASSIGN_OR_RETURN(written, BlockWriter(file, std::move(plan), read, options).Write());
    return absl::OkStatus();
  }));
  return written;
}

}  // namespace content
