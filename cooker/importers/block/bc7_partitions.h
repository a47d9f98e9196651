// Estimates how well each of BC7's partitions would suit a tile, without fitting any.

#ifndef CONTENT_COOKER_IMPORTERS_BLOCK_BC7_PARTITIONS_H_
#define CONTENT_COOKER_IMPORTERS_BLOCK_BC7_PARTITIONS_H_

#include <cstdint>

#include "container/extract/bc7_layout.h"
#include "cooker/importers/block/bc7_lanes.h"

namespace content {

// The share of the spread along a line that is lost by rounding to indices, by their bits.
inline constexpr float kBc7IndexLoss[] = {1, 1, 0.06F, 0.012F, 0.003F};

template <class Lanes, int kChannels>
class PartitionEstimates : LaneMath<Lanes> {
  using Math = LaneMath<Lanes>;
  using Floats = typename Lanes::Floats;
  using Ints = typename Lanes::Ints;
  using Sums = Moments<Lanes, kChannels>;

 public:
  PartitionEstimates(const TileChannel<Lanes>* channels, int subsets, int partitions = 64) {
    // The sums for every choice of texels from each row, so that a subset's take three additions.
    Sums rows[4][16];
    for (int row = 0; row < 4; ++row) {
      rows[row][0] = Sums{};
      for (int chosen = 1; chosen < 16; ++chosen) {
        Sums sums = rows[row][chosen & (chosen - 1)];
        sums.Add(channels, 4 * row + __builtin_ctz(chosen), Math::All(1));
        rows[row][chosen] = sums;
      }
    }
    for (int partition = 0; partition < partitions; ++partition) {
      along_[partition] = across_[partition] = Floats{};
      for (int subset = 0; subset < subsets; ++subset) {
        const uint32_t members = Bc7Members(subsets, partition, subset);
        Sums sums;
#pragma GCC unroll 8
        for (int i = 0; i < Sums::kCount; ++i) {
          sums.sums[i] = (rows[0][members & 15].sums[i] + rows[1][members >> 4 & 15].sums[i]) +
                         (rows[2][members >> 8 & 15].sums[i] + rows[3][members >> 12].sums[i]);
        }
        Floats along;
        Floats across;
        sums.Spread(__builtin_popcount(members), along, across);
        along_[partition] += along;
        across_[partition] += across;
      }
    }
  }

  // The `count` most promising of the mode's partitions.
  void Rank(const Bc7Mode& mode, int count, Ints* partitions) const {
    // A score's low bits give way to the partition's number, which also settles ties.
    Floats keys[64];
    const int total = 1 << mode.partition_bits;
    for (int i = 0; i < total; ++i) {
      const Floats score = across_[i] + along_[i] * kBc7IndexLoss[mode.index_bits];
      keys[i] = reinterpret_cast<Floats>(
          (reinterpret_cast<Ints>(Math::Max(score, Math::All(Math::kTiny))) & ~63) | i);
    }
    Floats taken{};
    for (int rank = 0; rank < count; ++rank) {
      Floats least = Math::All(Math::kHuge);
      for (int i = 0; i < total; ++i)
        least = Math::Min(least, keys[i] > taken ? keys[i] : Math::All(Math::kHuge));
      partitions[rank] = reinterpret_cast<Ints>(least) & 63;
      taken = least;
    }
  }

 private:
  Floats along_[64];
  Floats across_[64];
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_BLOCK_BC7_PARTITIONS_H_
