#include "container/block_plan.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "base/archive.h"
#include "base/parallel.h"
#include "base/status.h"
#include "base/text.h"
#include "container/kept_blocks.h"
#include "format/texture.h"

namespace content {
namespace {

// Items up to the first size share blocks of up to the second.
constexpr uint32_t kLargestShared = 128 << 10;
constexpr uint32_t kSharedBlockSize = 256 << 10;
// The mips below this size share the texture's first block.
constexpr uint32_t kSmallestOwnMip = 64 << 10;

PakItem ItemOf(const RowId& from, const ResourceRow& row) {
  uint64_t stride = row.kind == ResourceKind::kTexture ? MipSize(row.format, 1, 1) : row.stride;
  if (stride < 2 || stride > kLargestFilterStride) stride = 0;
  // So that a block is whole records, and can be mapped if it is stored.
  const uint64_t alignment = std::lcm(PayloadAlignment(row.kind), std::max<uint64_t>(stride, 1));
  return {nullptr,
          from,
          row,
          row.size,
          static_cast<uint32_t>(stride),
          static_cast<uint32_t>(alignment)};
}

// A large payload is judged whole, by samples, since only one that is stored whole can be mapped.
// So is a small file such as a sound, which would otherwise share a block with ones that shrink.
absl::Status Probe(PakItem& item, const ReadItem& read) {
  constexpr uint32_t kSmallestProbed = 4 << 10;
  constexpr uint32_t kSampleSize = 48 << 10;
  constexpr uint32_t kSamples = 6;
  if (item.asset != nullptr || item.size <= (item.stride == 0 ? kSmallestProbed : kLargestShared))
    return absl::OkStatus();
  const uint32_t count = item.size <= kSamples * kSampleSize ? 1 : kSamples;
  const uint32_t size = count == 1 ? item.size : AlignUp(kSampleSize, item.alignment);
  std::string samples;
  for (uint32_t i = 0; i < count; ++i) {
    const uint64_t middle = uint64_t{item.size - size} * (2 * i + 1) / (uint64_t{2} * count);
    ASSIGN_OR_RETURN(const Bytes sample, read(item, middle - middle % item.alignment, size));
    samples += sample.view();
  }
  item.stays_mapped = !IsWorthCompressing(samples, item.stride);
  return absl::OkStatus();
}

// Where the blocks of a large item end.
std::vector<uint32_t> EndsOfBlocks(const PakItem& item) {
  std::vector<uint32_t> stops = {item.size};
  if (item.asset == nullptr && item.row.kind == ResourceKind::kTexture) {
    for (const Mip& mip : DescribeTexture(item.row, 0, TextureUsage::kColor).mips) {
      if (mip.size >= kSmallestOwnMip && mip.offset < stops.back()) stops.push_back(mip.offset);
    }
  }
  const uint32_t most = kLargestBlock - kLargestBlock % item.alignment;
  std::vector<uint32_t> ends;
  for (uint32_t at = 0; !stops.empty(); stops.pop_back()) {
    while (at < stops.back()) ends.push_back(at += std::min(most, stops.back() - at));
  }
  return ends;
}

class Planner {
 public:
  Planner(const Shipment& shipment, const ReadItem& read) : shipment_(shipment), read_(read) {}

  absl::StatusOr<BlockPlan> Plan(const BlockPak* like, size_t threads) {
    ListItems();
    std::vector<PakItem>& items = plan_.items;
    if (like != nullptr) {
      ASSIGN_OR_RETURN(kept_, KeptBlocks::Of(*like, items));
      plan_.dead_bytes = kept_->dead_bytes();
    }
    const auto is_kept = [&](size_t i) { return kept_ && !kept_->PiecesOf(i).empty(); };
    RETURN_IF_ERROR(InOrder(items.size(), threads, [&](size_t i) {
      return is_kept(i) ? absl::OkStatus() : Probe(items[i], read_);
    }));
    for (size_t i = 0; i < items.size(); ++i) {
      if (is_kept(i)) {
        Keep(i, like->directory().blocks);
      } else if (items[i].size > kLargestShared) {
        RETURN_IF_ERROR(AddLarge(i));
      } else if (items[i].size > 0) {
        AddSmall(i);
      }
    }
    for (size_t i = 0; i < descriptor_items_.size(); ++i)
      plan_.directory.assets[i].descriptor = items[descriptor_items_[i]].place;
    for (const PakItem& item : items) {
      if (item.asset == nullptr) plan_.directory.payloads[item.row.kind].push_back(item.place);
    }
    return std::move(plan_);
  }

 private:
  // Rows are numbered in order of first use.
  uint32_t NumberOf(const RowId& from, const ResourceRow& row) {
    std::string& table = plan_.directory.tables[row.kind];
    const auto [entry, is_new] =
        numbers_.try_emplace(RowIdentity(row), table.size() / RowSize(row.kind));
    if (is_new) {
      table += entry->first;
      plan_.items.push_back(ItemOf(from, row));
    }
    return entry->second;
  }

  void ListItems() {
    PakDirectory& directory = plan_.directory;
    directory.layer = shipment_.layer;
    for (const ResourceKind kind : kResourceKinds) NumberOf({kind, 0}, RowZero(kind).row);
    std::map<Hash128, size_t> descriptors;
    for (const ShippedAsset& asset : shipment_.assets) {
      const auto size = static_cast<uint32_t>(asset.info.size);
      const auto [entry, is_new] =
          descriptors.try_emplace(asset.descriptor_hash, plan_.items.size());
      if (is_new) plan_.items.push_back({.asset = &asset, .size = size});
      descriptor_items_.push_back(entry->second);
      directory.assets.push_back({asset.info.path, asset.info.type, size});
      for (const auto& [id, row] : asset.rows)
        directory.assets.back().rows.push_back(NumberOf(id, row));
      directory.digest += asset.content;
    }
  }

  uint32_t NextBlock() const { return static_cast<uint32_t>(plan_.blocks.size()); }

  void Keep(size_t item, const std::vector<PakBlock>& old) {
    const std::vector<BlockPak::Piece>& pieces = kept_->PiecesOf(item);
    const auto [entry, is_new] = new_numbers_.try_emplace(pieces[0].block, NextBlock());
    plan_.items[item].place = {entry->second, pieces[0].offset};
    if (!is_new) return;
    for (const BlockPak::Piece& piece : pieces)
      plan_.blocks.push_back({.record = old[piece.block]});
  }

  void AddSmall(size_t index) {
    PakItem& item = plan_.items[index];
    const auto [open, is_new] = open_blocks_.try_emplace(
        {item.alignment, item.stride, item.row.usage, item.stays_mapped}, NextBlock());
    if (is_new || plan_.blocks[open->second].record.size + item.size > kSharedBlockSize) {
      open->second = NextBlock();
      plan_.blocks.push_back({{}, {}, item.stride, AlignmentOf(item), item.stays_mapped});
    }
    PlannedBlock& block = plan_.blocks[open->second];
    item.place = {open->second, static_cast<uint32_t>(AlignUp(block.record.size, item.alignment))};
    block.parts.push_back({index, 0, item.size, item.place.offset});
    block.record.size = item.place.offset + item.size;
  }

  absl::Status AddLarge(size_t index) {
    PakItem& item = plan_.items[index];
    item.place = {NextBlock()};
    // One that is mapped lies in one piece, so it cannot keep some of its blocks.
    item.is_checked = kept_ && !item.stays_mapped;
    Hasher hasher;
    uint32_t start = 0;
    for (const uint32_t end : EndsOfBlocks(item)) {
      const PlannedBlock::Part part{index, start, end - start};
      plan_.blocks.push_back(
          {{part}, {.size = part.size}, item.stride, AlignmentOf(item), item.stays_mapped});
      start = end;
      if (!item.is_checked) continue;
      ASSIGN_OR_RETURN(const Bytes bytes, read_(item, part.from, part.size));
      hasher.Add(bytes.view());
      ASSIGN_OR_RETURN(const std::optional<PakBlock> equal, kept_->TakeEqual(bytes.view()));
      if (equal) plan_.blocks.back() = {.record = *equal};
    }
    return item.is_checked ? CheckItem(item, hasher) : absl::OkStatus();
  }

  static uint32_t AlignmentOf(const PakItem& item) {
    return item.asset == nullptr ? PayloadAlignment(item.row.kind) : 1;
  }

  const Shipment& shipment_;
  const ReadItem& read_;
  BlockPlan plan_;
  std::optional<KeptBlocks> kept_;
  std::map<std::string, uint32_t> numbers_;
  std::vector<size_t> descriptor_items_;      // One for each asset.
  std::map<uint32_t, uint32_t> new_numbers_;  // Of kept blocks.
  // Like is put with like, which compresses better.
  std::map<std::tuple<uint32_t, uint32_t, BufferUsage, bool>, uint32_t> open_blocks_;
};

}  // namespace

absl::Status CheckItem(const PakItem& item, const Hasher& bytes) {
  if (item.asset != nullptr || bytes.Finish64() == item.row.hash) return absl::OkStatus();
  return ContentError("payload-hash", Cat(item.from.ToString(), " of the root is damaged"));
}

absl::StatusOr<BlockPlan> PlanBlocks(const Shipment& shipment, const BlockPak* like,
                                     const ReadItem& read, size_t threads) {
  return Planner(shipment, read).Plan(like, threads);
}

}  // namespace content
