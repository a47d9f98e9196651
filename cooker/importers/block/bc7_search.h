// Chooses each BC7 block's mode, partition and rotation. Every block tries one line through all its
// texels. Each further group of modes is tried only by the blocks that are still poor, which are
// gathered so that they fill the lanes.

#ifndef CONTENT_COOKER_IMPORTERS_BLOCK_BC7_SEARCH_H_
#define CONTENT_COOKER_IMPORTERS_BLOCK_BC7_SEARCH_H_

#include <cstddef>
#include <cstdint>

#include "container/extract/bc7_layout.h"
#include "cooker/importers/block/bc7_lanes.h"
#include "cooker/importers/block/bc7_line.h"
#include "cooker/importers/block/bc7_partitions.h"
#include "cooker/importers/block/bc7_task.h"

namespace content {

// One task in each lane. Opaque tiles have three channels, and others four.
template <class Lanes, int kChannels>
class Bc7Batch : LaneMath<Lanes> {
  using Math = LaneMath<Lanes>;
  using Floats = typename Lanes::Floats;
  using Ints = typename Lanes::Ints;

 public:
  static void Search(Bc7Task* tasks, size_t count, const Bc7Effort& effort) {
    for (size_t i = 0; i < count; ++i) tasks[i].error = Math::kHuge;
    Run(&Bc7Batch::TryOneLine, 0, tasks, count, effort);
    // Alpha seldom follows colour, so it is always worth its own line.
    Run(&Bc7Batch::TrySeparateChannel, kOpaque ? effort.separate_channel : 0, tasks, count, effort);
    Run(&Bc7Batch::TryTwoSubsets, effort.two_subsets, tasks, count, effort);
    if (kOpaque) Run(&Bc7Batch::TryThreeSubsets, effort.three_subsets, tasks, count, effort);
  }

 private:
  static constexpr bool kOpaque = kChannels == 3;

  // What a Bc7Block needs.
  struct Candidate {
    int mode;
    int selector;
    Ints partition;
    Ints rotation;
    Ints endpoints[3][2];
    Ints indices[2];
    Ints alpha_indices[2];
    Floats error;
  };

  static void Run(void (Bc7Batch::*trial)(), float threshold, Bc7Task* tasks, size_t count,
                  const Bc7Effort& effort) {
    for (size_t next = 0; next < count;) {
      Bc7Task* chosen[Lanes::kCount];
      int lanes = 0;
      for (; next < count && lanes < Lanes::kCount; ++next) {
        chosen[lanes] = &tasks[next];
        lanes += tasks[next].error > threshold ? 1 : 0;
      }
      if (lanes == 0) return;
      // A spare lane repeats the first, and so never finds anything better.
      for (; lanes < Lanes::kCount; ++lanes) chosen[lanes] = chosen[0];
      Bc7Batch batch(chosen, effort);
      (batch.*trial)();
    }
  }

  Bc7Batch(Bc7Task* const* tasks, const Bc7Effort& effort) : tasks_(tasks), effort_(effort) {
    for (int i = 0; i < 16; ++i) {
      Ints texels{};
#pragma GCC unroll 16
      for (int lane = 0; lane < Lanes::kCount; ++lane)
        texels[lane] = static_cast<int32_t>(tasks[lane]->tile[i]);
#pragma GCC unroll 8
      for (int c = 0; c < 4; ++c) channels_[c][i] = Math::ToFloats(texels >> (8 * c) & 0xFF);
    }
  }

  void TryOneLine() { TryPartition(6, Ints{}); }

  void TryTwoSubsets() {
    const PartitionEstimates<Lanes, kChannels> estimates(channels_, 2);
    if (kOpaque) TryPartitions(1, estimates);
    TryPartitions(kOpaque ? 3 : 7, estimates);
  }

  void TryThreeSubsets() {
    const PartitionEstimates<Lanes, kChannels> estimates(channels_, 3);
    TryPartitions(0, estimates);
    TryPartitions(2, estimates);
  }

  void TryPartitions(int mode, const PartitionEstimates<Lanes, kChannels>& estimates) {
    Ints partitions[kMaxBc7Partitions];
    estimates.Rank(kBc7Modes[mode], effort_.partitions, partitions);
    for (int i = 0; i < effort_.partitions; ++i) TryPartition(mode, partitions[i]);
  }

  void TryPartition(int number, Ints partition) {
    const Bc7Mode& mode = kBc7Modes[number];
    LinePrecision precision{mode.color_bits + (mode.parity_bits > 0 ? 1 : 0),
                            static_cast<Parity>(mode.parity_bits), mode.index_bits};
    // The parity bit is alpha's too, which is 255 only if it is set.
    if (kOpaque && mode.alpha_bits > 0) precision.parity = Parity::kBothSet;
    Candidate candidate{number, 0, partition};
    for (int subset = 0; subset < mode.subsets; ++subset) {
      Ints members{};
      for (int lane = 0; lane < Lanes::kCount; ++lane)
        members[lane] = static_cast<int32_t>(Bc7Members(mode.subsets, partition[lane], subset));
      const Line<Lanes> line =
          LineFit<Lanes, kChannels>(channels_, members).Fit(precision, effort_.refinements);
      for (int i = 0; i < 2; ++i) {
        candidate.endpoints[subset][i] = line.endpoints[i] | (kOpaque ? ~0xFFFFFF : 0);
        candidate.indices[i] |= line.indices[i];
      }
      candidate.error += line.error;
    }
    Offer(candidate);
  }

  // The rotation that sets apart the channel without which the others are nearest to a line.
  Ints BestRotation() const {
    Moments<Lanes, 4> moments{};
    for (int i = 0; i < 16; ++i) moments.Add(channels_, i, Math::All(1));
    Ints best{};
    Floats least = Math::All(Math::kHuge);
#pragma GCC unroll 8
    for (int rotation = kOpaque ? 1 : 0; rotation < 4; ++rotation) {
      Floats along;
      Floats across;
      moments.Spread(16, along, across, /*without=*/(rotation + 3) % 4);
      const Floats score = across + along * kBc7IndexLoss[3];
      best = score < least ? Ints{} + rotation : best;
      least = Math::Min(score, least);
    }
    return best;
  }

  void TrySeparateChannel() {
    const Ints rotation = BestRotation();
    TileChannel<Lanes> rotated[4];
    for (int i = 0; i < 16; ++i) {
      rotated[3][i] = channels_[3][i];
#pragma GCC unroll 8
      for (int c = 0; c < 3; ++c) {
        rotated[c][i] = rotation == c + 1 ? channels_[3][i] : channels_[c][i];
        rotated[3][i] = rotation == c + 1 ? channels_[c][i] : rotated[3][i];
      }
    }
    const LineFit<Lanes, 3> color(rotated, Ints{} + 0xFFFF);
    const LineFit<Lanes, 1> alpha(rotated + 3, Ints{} + 0xFFFF);
    TryTwoLines(5, 0, rotation, color, alpha);
    TryTwoLines(4, 0, rotation, color, alpha);
    TryTwoLines(4, 1, rotation, color, alpha);
  }

  void TryTwoLines(int number, int selector, Ints rotation, const LineFit<Lanes, 3>& color_fit,
                   const LineFit<Lanes, 1>& alpha_fit) {
    Candidate candidate{number, selector, Ints{}, rotation};
    const Bc7Mode& mode = kBc7Modes[number];
    const int index_bits[] = {mode.index_bits, mode.second_index_bits};
    const Line<Lanes> color =
        color_fit.Fit({mode.color_bits, Parity::kNone, index_bits[selector]}, effort_.refinements);
    const Line<Lanes> alpha = alpha_fit.Fit(
        {mode.alpha_bits, Parity::kNone, index_bits[1 - selector]}, effort_.refinements);
    for (int i = 0; i < 2; ++i) {
      candidate.endpoints[0][i] = color.endpoints[i] | alpha.endpoints[i] << 24;
      candidate.indices[i] = color.indices[i];
      candidate.alpha_indices[i] = alpha.indices[i];
    }
    candidate.error = color.error + alpha.error;
    Offer(candidate);
  }

  static uint64_t Join(const Ints (&halves)[2], int lane) {
    return static_cast<uint32_t>(halves[0][lane]) | static_cast<uint64_t>(halves[1][lane]) << 32;
  }

  void Offer(const Candidate& candidate) {
    for (int lane = 0; lane < Lanes::kCount; ++lane) {
      Bc7Task& task = *tasks_[lane];
      if (candidate.error[lane] >= task.error) continue;
      task.error = candidate.error[lane];
      task.block.mode = candidate.mode;
      task.block.partition = candidate.partition[lane];
      task.block.rotation = candidate.rotation[lane];
      task.block.selector = candidate.selector;
#pragma GCC unroll 8
      for (int i = 0; i < 6; ++i)
        task.block.endpoints[i / 2][i % 2] = candidate.endpoints[i / 2][i % 2][lane];
      task.block.indices = Join(candidate.indices, lane);
      task.block.alpha_indices = Join(candidate.alpha_indices, lane);
    }
  }

  Bc7Task* const* tasks_;
  const Bc7Effort& effort_;
  TileChannel<Lanes> channels_[4];
};

// A Bc7SearchFunction.
template <class Lanes>
void SearchBc7(Bc7Task* tasks, size_t count, bool opaque, const Bc7Effort& effort) {
  (opaque ? Bc7Batch<Lanes, 3>::Search : Bc7Batch<Lanes, 4>::Search)(tasks, count, effort);
}

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_BLOCK_BC7_SEARCH_H_
