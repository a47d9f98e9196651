#include "format/pak_block.h"

#include <zstd.h>

#include <cstring>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "base/archive.h"
#include "base/diagnostic.h"
#include "base/hash.h"
#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

// Level 12 takes half as long again, and gains under one part in a hundred.
constexpr int kLevel = 10;
constexpr int kTrialLevel = 1;

// Working memory that is kept between calls, for as many threads as have ever needed it at once. A
// thread_local would be freed too early by MinGW, and would stay with each of an engine's threads.
template <class T>
class Borrowed {
 public:
  Borrowed() {
    const std::lock_guard lock(Spare().mutex);
    if (Spare().items.empty()) Spare().items.emplace_back();
    held_.splice(held_.end(), Spare().items, Spare().items.begin());
  }
  Borrowed(const Borrowed&) = delete;
  ~Borrowed() {
    const std::lock_guard lock(Spare().mutex);
    Spare().items.splice(Spare().items.begin(), held_);
  }

  T& operator*() { return held_.front(); }
  T* operator->() { return &held_.front(); }

 private:
  struct Pool {
    std::mutex mutex;
    std::list<T> items;
  };
  static Pool& Spare() {
    static Pool* const pool = new Pool;
    return *pool;
  }

  std::list<T> held_;
};

struct Compressor {
  ZSTD_CCtx* const state = ZSTD_createCCtx();
};

struct Expander {
  ZSTD_DCtx* const state = ZSTD_createDCtx();
};

std::string CompressAt(int level, std::string_view bytes) {
  Borrowed<Compressor> context;
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size = ZSTD_compressCCtx(context->state, frame.data(), frame.size(), bytes.data(),
                                        bytes.size(), level);
  CHECK(ZSTD_isError(size) == 0);
  frame.resize(size);
  return frame;
}

// Below this gain, being mapped is worth more than the room.
bool Gains(size_t stored_size, size_t size) { return stored_size + size / 64 < size; }

enum class Way : uint8_t { kToLanes, kToRecords };

template <class Lane, Way kWay>
void MoveLanes(const BlockFilter& filter, std::string_view from, char* to) {
  const size_t stride = filter.stride;
  const size_t count = from.size() / stride;
  const Lane kept = filter.delta ? static_cast<Lane>(-1) : 0;
  for (size_t start = 0; start < stride; start += sizeof(Lane)) {
    Lane last = 0;
    for (size_t i = 0; i < count; ++i) {
      const size_t in_record = i * stride + start;
      const size_t in_lane = start * count + i * sizeof(Lane);
      if constexpr (kWay == Way::kToLanes) {
        const auto value = LoadAt<Lane>(from, in_record);
        const auto step = static_cast<Lane>(value - (last & kept));
        std::memcpy(to + in_lane, &step, sizeof step);
        last = value;
      } else {
        last = static_cast<Lane>(LoadAt<Lane>(from, in_lane) + (last & kept));
        std::memcpy(to + in_record, &last, sizeof last);
      }
    }
  }
  from.copy(to + count * stride, stride, count * stride);
}

template <Way kWay>
void Move(const BlockFilter& filter, std::string_view from, char* to) {
  (filter.lane == 1   ? MoveLanes<uint8_t, kWay>
   : filter.lane == 2 ? MoveLanes<uint16_t, kWay>
                      : MoveLanes<uint32_t, kWay>)(filter, from, to);
}

std::string Filtered(const BlockFilter& filter, std::string_view bytes) {
  std::string out(bytes);
  if (filter.stride != 0) Move<Way::kToLanes>(filter, bytes, out.data());
  return out;
}

struct Trial {
  BlockFilter filter;
  size_t size = 0;
};

Trial TryFilters(std::string_view bytes, uint32_t stride) {
  Trial best{{}, CompressAt(kTrialLevel, bytes).size()};
  // A filter costs time at each load, so it must gain something.
  const size_t to_beat = best.size - best.size / 32;
  for (const uint8_t lane : {1, 2, 4}) {
    if (stride < 2 || stride > kLargestFilterStride || stride % lane != 0) continue;
    for (const bool delta : {false, true}) {
      if (lane == stride && !delta) continue;
      const BlockFilter filter{static_cast<uint16_t>(stride), lane, delta};
      const size_t size = CompressAt(kTrialLevel, Filtered(filter, bytes)).size();
      if (size < std::min(best.size, to_beat)) best = {filter, size};
    }
  }
  return best;
}

absl::Status Damaged(const PakBlock& block, std::string_view how) {
  return ContentError("pak-block", Cat("the block at offset ", block.offset, " ", how));
}

bool IsValid(const BlockFilter& filter) {
  return filter.stride == 0 ||
         ((filter.lane == 1 || filter.lane == 2 || filter.lane == 4) &&
          filter.stride <= kLargestFilterStride && filter.stride % filter.lane == 0);
}

}  // namespace

std::string Compress(std::string_view bytes) { return CompressAt(kLevel, bytes); }

bool Expand(std::string_view frame, char* out, size_t size) {
  Borrowed<Expander> context;
  return ZSTD_decompressDCtx(context->state, out, size, frame.data(), frame.size()) == size;
}

PackedBlock StoreBlock(std::string_view bytes) {
  const auto size = static_cast<uint32_t>(bytes.size());
  return {{.stored_size = size, .size = size, .hash = HashBytes64(bytes)}, std::string(bytes)};
}

PackedBlock CompressBlock(std::string_view bytes, uint32_t stride) {
  const BlockFilter filter = stride < 2 ? BlockFilter{} : TryFilters(bytes, stride).filter;
  const std::string frame = Compress(Filtered(filter, bytes));
  if (!Gains(frame.size(), bytes.size())) return StoreBlock(bytes);
  PackedBlock packed = StoreBlock(frame);
  packed.record.size = static_cast<uint32_t>(bytes.size());
  packed.record.filter = filter;
  return packed;
}

bool IsWorthCompressing(std::string_view bytes, uint32_t stride) {
  return Gains(CompressAt(kTrialLevel, bytes).size(), bytes.size()) ||
         (stride > 1 && Gains(TryFilters(bytes, stride).size, bytes.size()));
}

absl::StatusOr<Bytes> ReadBlock(const PakBlock& block, const ByteSource& pak, uint64_t body_size) {
  if (block.size > kLargestBlock || block.stored_size > block.size || !IsValid(block.filter))
    return Damaged(block, "claims a size or a filter that no block has");
  if (block.offset < block.padding || !Fits(block.offset, block.stored_size, body_size))
    return Damaged(block, "lies outside the file");
  ASSIGN_OR_RETURN(const Bytes padded,
                   pak.Read(block.offset - block.padding, block.padding + block.stored_size));
  const std::string_view stored = padded.view().substr(block.padding);
  const std::string_view padding = padded.view().substr(0, block.padding);
  if (HashBytes64(stored) != block.hash || padding.find_first_not_of('\0') != std::string::npos)
    return Damaged(block, "is damaged: it does not have the hash that the directory records");
  if (block.is_compressed() && ZSTD_getFrameContentSize(stored.data(), stored.size()) != block.size)
    return Damaged(block, "does not hold the size that it claims");
  return padded.Slice(block.padding, block.stored_size);
}

absl::Status ExpandBlock(const PakBlock& block, std::string_view stored, char* out) {
  Borrowed<std::vector<char>> borrowed;
  std::vector<char>& lanes = *borrowed;
  const bool is_filtered = block.filter.stride != 0;
  if (is_filtered && lanes.size() < block.size) lanes.resize(block.size);
  if (!Expand(stored, is_filtered ? lanes.data() : out, block.size))
    return Damaged(block, "does not decompress");
  if (is_filtered) Move<Way::kToRecords>(block.filter, {lanes.data(), block.size}, out);
  return absl::OkStatus();
}

}  // namespace content
