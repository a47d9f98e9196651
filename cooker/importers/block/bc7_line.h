// Fits one subset of a BC7 block: two endpoints that the mode can store, and an index for each
// texel.

#ifndef CONTENT_COOKER_IMPORTERS_BLOCK_BC7_LINE_H_
#define CONTENT_COOKER_IMPORTERS_BLOCK_BC7_LINE_H_

#include "cooker/importers/block/bc7_lanes.h"

namespace content {

// The first three are in the order of Bc7Mode::parity_bits.
enum class Parity { kNone, kShared, kEach, kBothSet };

struct LinePrecision {
  int endpoint_bits;  // With the parity bit.
  Parity parity;
  int index_bits;
};

template <class Lanes>
struct Line {
  typename Lanes::Ints endpoints[2];  // A byte for each channel.
  typename Lanes::Ints indices[2];    // Four bits for each texel; zero outside the subset.
  typename Lanes::Floats error;       // Squared, and exactly what a decoder's result will have.
};

template <class Lanes, int kChannels>
class LineFit : LaneMath<Lanes> {
  using Math = LaneMath<Lanes>;
  using Floats = typename Lanes::Floats;
  using Ints = typename Lanes::Ints;

 public:
  // Bit i of `members` is set if texel i is in the subset.
  LineFit(const TileChannel<Lanes>* channels, Ints members) : channels_(channels) {
    Moments<Lanes, kChannels> moments{};
    for (int i = 0; i < 16; ++i) {
      member_[i] = Math::ToFloats(members >> i & 1);
      count_ += member_[i];
      moments.Add(channels, i, member_[i]);
    }
#pragma GCC unroll 8
    for (int c = 0; c < kChannels; ++c) sum_[c] = moments.sums[c];
    SpanPrincipalAxis(moments);
  }

  // Alternates between the best indices for the endpoints and the best endpoints for the indices.
  Line<Lanes> Fit(const LinePrecision& precision, int refinements) const {
    Ideal ideal = start_;
    Line<Lanes> best{.error = Math::All(Math::kHuge)};
    for (int round = 0; round <= refinements; ++round) {
      Floats weights[16];
      const Line<Lanes> line = Assign(Quantise(ideal, precision), precision.index_bits, weights);
      const Ints better = line.error < best.error;
      best.error = Math::Min(line.error, best.error);
#pragma GCC unroll 8
      for (int i = 0; i < 2; ++i) {
        best.endpoints[i] = better ? line.endpoints[i] : best.endpoints[i];
        best.indices[i] = better ? line.indices[i] : best.indices[i];
      }
      if (round < refinements) ideal = Regress(weights);
    }
    return best;
  }

 private:
  struct Ends {
    Floats at[2][kChannels];
  };

  // Endpoints of any precision. To move them by x and y adds first x² + 2 both xy + second y² to
  // the error.
  struct Ideal {
    Ends ends;
    Floats first, both, second;
  };

  void SpanPrincipalAxis(const Moments<Lanes, kChannels>& moments) {
    Floats matrix[kChannels][kChannels];
    moments.Scatter(count_, matrix);
    // Power iteration, from the row of the channel that varies most.
    Floats axis[kChannels] = {};
    Floats widest{};
#pragma GCC unroll 8
    for (int a = 0; a < kChannels; ++a) {
#pragma GCC unroll 8
      for (int b = 0; b < kChannels; ++b) axis[b] = matrix[a][a] > widest ? matrix[a][b] : axis[b];
      widest = Math::Max(widest, matrix[a][a]);
    }
    const Floats shrink = 1 / (widest + Math::kTiny);
    for (int round = 0; round < (kChannels > 1 ? 3 : 1); ++round) {
      Floats next[kChannels] = {};
#pragma GCC unroll 8
      for (int a = 0; a < kChannels; ++a) {
#pragma GCC unroll 8
        for (int b = 0; b < kChannels; ++b) next[a] += matrix[a][b] * axis[b];
      }
#pragma GCC unroll 8
      for (int a = 0; a < kChannels; ++a) axis[a] = next[a] * shrink;
    }

    Floats mean[kChannels];
    Floats length = Math::All(Math::kTiny);
#pragma GCC unroll 8
    for (int c = 0; c < kChannels; ++c) {
      mean[c] = sum_[c] / count_;
      length += axis[c] * axis[c];
    }
    Floats low{};
    Floats high{};
    for (int i = 0; i < 16; ++i) {
      Floats along{};
#pragma GCC unroll 8
      for (int c = 0; c < kChannels; ++c) along += (channels_[c][i] - mean[c]) * axis[c];
      low = Math::Min(low, along * member_[i]);
      high = Math::Max(high, along * member_[i]);
    }
    low /= length;
    high /= length;
#pragma GCC unroll 8
    for (int c = 0; c < kChannels; ++c) {
      start_.ends.at[0][c] = mean[c] + axis[c] * low;
      start_.ends.at[1][c] = mean[c] + axis[c] * high;
    }
    start_.first = start_.second = Math::All(1);
    start_.both = Math::All(0.3F);
  }

  // Tries each pair of parity bits. The second endpoint makes up for the rounding of the first.
  static Ends Quantise(const Ideal& ideal, const LinePrecision& precision) {
    const int levels = 1 << precision.endpoint_bits;
    const int step = precision.parity == Parity::kNone ? 1 : 2;
    const int last = levels / step - 1;
    const float scale = static_cast<float>(levels - 1) / static_cast<float>(255 * step);
    // Multiplying by this and truncating repeats the high bits in the low ones.
    const float expand =
        256.0F * static_cast<float>(levels + 1) / static_cast<float>(levels * levels);
    const Floats lean = ideal.both / ideal.second;
    Ends best{};
    Floats least = Math::All(Math::kHuge);
    for (int pair = 0; pair < step * step; ++pair) {
      if (precision.parity == Parity::kShared && (pair == 1 || pair == 2)) continue;
      if (precision.parity == Parity::kBothSet && pair != 3) continue;
      const float parity[2] = {static_cast<float>(pair & 1), static_cast<float>(pair >> 1)};
      Ends ends;
      Floats cost{};
#pragma GCC unroll 8
      for (int c = 0; c < kChannels; ++c) {
        Floats moved[2] = {};
#pragma GCC unroll 8
        for (int end = 0; end < 2; ++end) {
          const Floats wanted = ideal.ends.at[end][c] - lean * moved[0];
          const Floats stored = Math::Round(Math::Clamp(wanted * scale - parity[end] / 2, last));
          ends.at[end][c] = Math::ToFloats(
              Math::Truncate((stored * static_cast<float>(step) + parity[end]) * expand));
          moved[end] = ends.at[end][c] - ideal.ends.at[end][c];
        }
        cost += moved[0] * (ideal.first * moved[0] + 2 * ideal.both * moved[1]) +
                ideal.second * moved[1] * moved[1];
      }
      const Ints better = cost < least;
      least = Math::Min(cost, least);
#pragma GCC unroll 8
      for (int c = 0; c < kChannels; ++c) {
        best.at[0][c] = better ? ends.at[0][c] : best.at[0][c];
        best.at[1][c] = better ? ends.at[1][c] : best.at[1][c];
      }
    }
    return best;
  }

  // Gives each texel the index nearest to its projection. `weights` gets the 64ths that those stand
  // for.
  Line<Lanes> Assign(const Ends& ends, int index_bits, Floats (&weights)[16]) const {
    const auto last = static_cast<float>((1 << index_bits) - 1);
    Line<Lanes> line{};
    Floats origin[kChannels];
    Floats step[kChannels];
    Floats length = Math::All(Math::kTiny);
    Floats start{};
#pragma GCC unroll 8
    for (int c = 0; c < kChannels; ++c) {
      // The small addition makes halves round up, as they do in a decoder.
      origin[c] = ends.at[0][c] + 1.0F / 128;
      step[c] = (ends.at[1][c] - ends.at[0][c]) * (1.0F / 64);
      length += step[c] * step[c];
      start += step[c] * ends.at[0][c];
      line.endpoints[0] |= Math::Truncate(ends.at[0][c]) << (8 * c);
      line.endpoints[1] |= Math::Truncate(ends.at[1][c]) << (8 * c);
    }
    const Floats scale = (last / 64) / length;
    // Two short loops, since the processor can overlap more of their rounds than of one long one's.
    for (int half = 0; half < 2; ++half) {
      Ints indices{};
      for (int i = 8 * half + 7; i >= 8 * half; --i) {
        Floats along = -start;
#pragma GCC unroll 8
        for (int c = 0; c < kChannels; ++c) along += channels_[c][i] * step[c];
        const Floats index = Math::Round(Math::Clamp(along * scale, last)) * member_[i];
        indices = indices << 4 | Math::Truncate(index);
        weights[i] = Math::Round(index * (64 / last));
      }
      line.indices[half] = indices;
    }
    for (int i = 0; i < 16; ++i) {
      Floats error{};
#pragma GCC unroll 8
      for (int c = 0; c < kChannels; ++c) {
        const Floats miss = Math::Round(origin[c] + step[c] * weights[i]) - channels_[c][i];
        error += miss * miss;
      }
      line.error += error * member_[i];
    }
    return line;
  }

  // Least squares. The sums are exact, so a channel that is constant stays so.
  Ideal Regress(const Floats (&weights)[16]) const {
    Floats sum{};
    Floats squares{};
    Floats products[kChannels] = {};
    for (int i = 0; i < 16; ++i) {
      sum += weights[i];
      squares += weights[i] * weights[i];
#pragma GCC unroll 8
      for (int c = 0; c < kChannels; ++c) products[c] += weights[i] * channels_[c][i];
    }
    const Floats inverse = 1 / Math::Max(count_ * squares - sum * sum, Math::All(1));
    Ideal ideal;
#pragma GCC unroll 8
    for (int c = 0; c < kChannels; ++c) {
      const Floats slope = (count_ * products[c] - sum * sum_[c]) * inverse;
      ideal.ends.at[0][c] = (sum_[c] - slope * sum) / count_;
      ideal.ends.at[1][c] = ideal.ends.at[0][c] + slope * 64;
    }
    ideal.first = count_ * 4096 - sum * 128 + squares + 1;
    ideal.both = sum * 64 - squares;
    ideal.second = squares + 1;
    return ideal;
  }

  const TileChannel<Lanes>* channels_;
  Floats member_[16];  // 1 or 0.
  Floats count_{};
  Floats sum_[kChannels];
  Ideal start_;
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_BLOCK_BC7_LINE_H_
