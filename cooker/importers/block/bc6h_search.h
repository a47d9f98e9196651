// The BC6H search, with one tile in each lane as bc7_lanes.h describes. It works on the bits of
// half floats, scaled as a decoder has them. Those are nearly logarithms, so errors are relative.

#ifndef CONTENT_COOKER_IMPORTERS_BLOCK_BC6H_SEARCH_H_
#define CONTENT_COOKER_IMPORTERS_BLOCK_BC6H_SEARCH_H_

#include "container/extract/bc7_layout.h"
#include "cooker/importers/block/bc6h_task.h"
#include "cooker/importers/block/bc7_lanes.h"
#include "cooker/importers/block/bc7_partitions.h"

namespace content {

template <class Lanes>
class Bc6hSearch : LaneMath<Lanes> {
  using Math = LaneMath<Lanes>;
  using Floats = typename Lanes::Floats;
  using Ints = typename Lanes::Ints;

 public:
  // Spare lanes repeat the last tile.
  Bc6hSearch(const HdrTile* tiles, size_t count) {
    const uint64_t* texels = reinterpret_cast<const uint64_t*>(tiles);
    for (int i = 0; i < 16; ++i) {
      Ints halves[3];
      for (size_t lane = 0; lane < Lanes::kCount; ++lane) {
        const uint64_t texel = texels[16 * (lane < count ? lane : count - 1) + i];
        for (int c = 0; c < 3; ++c) halves[c][lane] = static_cast<int16_t>(texel >> (16 * c));
      }
      for (int c = 0; c < 3; ++c)
        texels_[c][i] = (Math::Clamp(Math::ToFloats(halves[c]), 0x7BFF) + 0.5F) * (64.0F / 31);
    }
  }

  void Run(int partitions) {
    best_ = Try<1>(Ints{});
    // Small differences would be lost in the sums of large values.
    TileChannel<Lanes> centred[3];
    for (int c = 0; c < 3; ++c) {
      for (int i = 0; i < 16; ++i) centred[c][i] = texels_[c][i] - texels_[c][5];
    }
    constexpr Bc7Mode kLikeBc6h{.subsets = 2, .partition_bits = 5, .index_bits = 3};
    Ints ranked[2];
    PartitionEstimates<Lanes, 3>(centred, 2, 32).Rank(kLikeBc6h, partitions, ranked);
    for (int rank = 0; rank < partitions; ++rank) KeepIfBetter(Try<2>(ranked[rank]));
  }

  void Give(size_t lane, Bc6hBlock& block) const {
    block.mode = best_.mode[lane];
    block.partition = best_.partition[lane];
    for (int i = 0; i < 12; ++i)
      block.endpoints[i / 3][i % 3] = static_cast<int>(best_.ends[i / 3][i % 3][lane]);
    for (int i = 0; i < 16; ++i) block.indices[i] = static_cast<int>(best_.indices[i][lane]);
  }

 private:
  static constexpr float kLargest = 65535;

  struct Candidate {
    Ints mode;
    Ints partition;
    Floats ends[4][3];
    Floats indices[16];
    Floats error;
  };

  static Floats Dot(const Floats* a, const Floats* b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  }

  // A line on which places are counted in indices.
  struct Ramp {
    Floats start[3];
    Floats span[3];
    Floats scale;

    Ramp(const Floats* from, const Floats* to, float last) {
      for (int c = 0; c < 3; ++c) {
        start[c] = from[c];
        span[c] = to[c] - from[c];
      }
      scale = last / (Dot(span, span) + Math::kTiny);
    }
  };

  Floats IndexOn(const Ramp& ramp, int texel, float last) const {
    const Floats offset[3] = {texels_[0][texel] - ramp.start[0], texels_[1][texel] - ramp.start[1],
                              texels_[2][texel] - ramp.start[2]};
    return Math::Round(Math::Clamp(Dot(offset, ramp.span) * ramp.scale, last));
  }

  // The ends of the line along which the members spread most. `members` are 1, and the others 0.
  void FitLine(const Floats* members, float last, Floats (*ends)[3]) const {
    Floats count{};
    Floats mean[3] = {};
    for (int i = 0; i < 16; ++i) {
      count += members[i];
#pragma GCC unroll 3
      for (int c = 0; c < 3; ++c) mean[c] += texels_[c][i] * members[i];
    }
    for (Floats& sum : mean) sum /= count;
    Floats offsets[16][3];
    Floats spread[3][3] = {};
    for (int i = 0; i < 16; ++i) {
#pragma GCC unroll 3
      for (int a = 0; a < 3; ++a) {
        offsets[i][a] = (texels_[a][i] - mean[a]) * members[i];
#pragma GCC unroll 3
        for (int b = 0; b <= a; ++b) spread[a][b] += offsets[i][a] * offsets[i][b];
      }
    }
    Floats axis[3];
    FindAxis(spread, axis);
    Floats low{};
    Floats high{};
    for (const Floats* offset : offsets) {
      low = Math::Min(low, Dot(offset, axis));
      high = Math::Max(high, Dot(offset, axis));
    }
    for (int c = 0; c < 3; ++c) {
      ends[0][c] = mean[c] + axis[c] * low;
      ends[1][c] = mean[c] + axis[c] * high;
    }

    // Then by least squares, for the indices that it gives.
    const Ramp ramp(ends[0], ends[1], last);
    Floats sum{};
    Floats squares{};
    Floats products[3] = {};
    for (int i = 0; i < 16; ++i) {
      const Floats index = IndexOn(ramp, i, last) * members[i];
      sum += index;
      squares += index * index;
#pragma GCC unroll 3
      for (int c = 0; c < 3; ++c) products[c] += index * offsets[i][c];
    }
    const Floats middle = sum / count;
    const Floats variance = squares - sum * middle;
    for (int c = 0; c < 3; ++c) {
      const Floats slope = variance > 0.25F ? products[c] / variance : Floats{};
      ends[0][c] = Math::Clamp(mean[c] - slope * middle, kLargest);
      ends[1][c] = Math::Clamp(mean[c] + slope * (last - middle), kLargest);
    }
  }

  // By powers of the matrix, of which only the lower half is given, from its longest row.
  static void FindAxis(Floats (&matrix)[3][3], Floats* axis) {
    matrix[0][1] = matrix[1][0];
    matrix[0][2] = matrix[2][0];
    matrix[1][2] = matrix[2][1];
    const Ints first = matrix[0][0] >= Math::Max(matrix[1][1], matrix[2][2]);
    const Ints second = matrix[1][1] >= matrix[2][2];
    for (int c = 0; c < 3; ++c)
      axis[c] = first ? matrix[0][c] : second ? matrix[1][c] : matrix[2][c];
    for (int round = 0;; ++round) {
      const Floats scale = 1 / Math::Sqrt(Dot(axis, axis) + Math::kTiny);
      for (int c = 0; c < 3; ++c) axis[c] *= scale;
      if (round == 2) return;
      const Floats next[3] = {Dot(matrix[0], axis), Dot(matrix[1], axis), Dot(matrix[2], axis)};
      for (int c = 0; c < 3; ++c) axis[c] = next[c];
    }
  }

  // Takes the finest mode whose differences hold them. `ends` become what a decoder makes of that.
  template <int kSubsets>
  static void Quantise(Floats (&ends)[4][3], Candidate& candidate) {
    Floats step{};
    for (int number = 0; number < 14; ++number) {
      const Bc6hMode& mode = kBc6hModes[number];
      if (mode.subsets != kSubsets) continue;
      const auto size = static_cast<float>(1 << (16 - mode.endpoint_bits));
      Floats stored[4][3];
      Ints fits = ~Ints{};
      for (int c = 0; c < 3; ++c) {
        const auto reach = static_cast<float>(1 << (mode.other_bits[c] - 1));
        for (int end = 0; end < 2 * kSubsets; ++end) {
          stored[end][c] = Math::ToFloats(Math::Truncate(ends[end][c] * (1 / size)));
          const Floats difference = stored[end][c] - stored[0][c];
          if (mode.other_bits[c] < mode.endpoint_bits)
            fits &= (difference >= -reach) & (difference < reach);
        }
      }
      for (int i = 0; i < 6 * kSubsets; ++i)
        candidate.ends[i / 3][i % 3] = fits ? stored[i / 3][i % 3] : candidate.ends[i / 3][i % 3];
      candidate.mode = fits ? Ints{} + number : candidate.mode;
      step = fits ? Math::All(size) : step;
    }
    for (int i = 0; i < 6 * kSubsets; ++i) {
      const Floats low = candidate.ends[i / 3][i % 3] * step;
      ends[i / 3][i % 3] = low == 0                ? low
                           : low + step > kLargest ? Math::All(kLargest)
                                                   : low + step * 0.5F;
    }
  }

  template <int kSubsets>
  Candidate Try(Ints partition) const {
    constexpr float kLast = kSubsets == 1 ? 15 : 7;
    Ints second{};
    for (int lane = 0; kSubsets == 2 && lane < Lanes::kCount; ++lane)
      second[lane] = kBc7Members[0][partition[lane]];
    Floats ends[4][3];
    for (int subset = 0; subset < kSubsets; ++subset) {
      Floats members[16];
      for (int i = 0; i < 16; ++i) members[i] = Math::ToFloats((second >> i & 1) ^ (1 - subset));
      FitLine(members, kLast, ends + 2 * subset);
    }
    // The first index is stored without its high bit.
    const Ints is_reversed = IndexOn(Ramp(ends[0], ends[1], kLast), 0, kLast) > kLast / 2;
    for (int c = 0; c < 3; ++c) {
      const Floats start = ends[0][c];
      ends[0][c] = is_reversed ? ends[1][c] : start;
      ends[1][c] = is_reversed ? start : ends[1][c];
    }
    Candidate candidate{};
    candidate.partition = partition;
    Quantise<kSubsets>(ends, candidate);

    for (int subset = 0; subset < kSubsets; ++subset) {
      const Ramp ramp(ends[2 * subset], ends[2 * subset + 1], kLast);
      for (int i = 0; i < 16; ++i) {
        Floats index = IndexOn(ramp, i, kLast);
        if (i == 0) index = Math::Min(index, Math::All((kLast - 1) / 2));
        const Floats weight = Math::Round(index * (64 / kLast)) * (1.0F / 64);
        Floats miss[3];
#pragma GCC unroll 3
        for (int c = 0; c < 3; ++c) miss[c] = ramp.start[c] + ramp.span[c] * weight - texels_[c][i];
        const Ints is_member = (second >> i & 1) == subset;
        candidate.indices[i] = is_member ? index : candidate.indices[i];
        candidate.error += is_member ? Dot(miss, miss) : Floats{};
      }
    }
    return candidate;
  }

  void KeepIfBetter(const Candidate& other) {
    const Ints is_better = other.error < best_.error;
    best_.mode = is_better ? other.mode : best_.mode;
    best_.partition = is_better ? other.partition : best_.partition;
    best_.error = is_better ? other.error : best_.error;
    for (int i = 0; i < 12; ++i)
      best_.ends[i / 3][i % 3] = is_better ? other.ends[i / 3][i % 3] : best_.ends[i / 3][i % 3];
    for (int i = 0; i < 16; ++i) best_.indices[i] = is_better ? other.indices[i] : best_.indices[i];
  }

  TileChannel<Lanes> texels_[3];
  Candidate best_;
};

template <class Lanes>
void SearchBc6h(const HdrTile* tiles, size_t count, int partitions, Bc6hBlock* blocks) {
  for (size_t first = 0; first < count; first += Lanes::kCount) {
    Bc6hSearch<Lanes> search(tiles + first, count - first);
    search.Run(partitions);
    for (size_t lane = 0; lane < Lanes::kCount && first + lane < count; ++lane)
      search.Give(lane, blocks[first + lane]);
  }
}

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_BLOCK_BC6H_SEARCH_H_
