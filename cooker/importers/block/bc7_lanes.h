// The BC7 search works on several blocks at once, one in each lane of a vector. A class `Lanes`
// gives the vector types and four operations. Lanes never mix, and every operation is one that IEEE
// 754 defines to the bit, so the number of lanes cannot change a result.
// Loops over channels are unrolled, so that their vectors stay in registers.

#ifndef CONTENT_COOKER_IMPORTERS_BLOCK_BC7_LANES_H_
#define CONTENT_COOKER_IMPORTERS_BLOCK_BC7_LANES_H_

namespace content {

template <class Lanes>
struct LaneMath : Lanes {
  using Floats = typename Lanes::Floats;
  using Ints = typename Lanes::Ints;

  static constexpr float kHuge = 1e30F;
  static constexpr float kTiny = 1e-6F;

  static Floats All(float value) { return value - Floats{}; }
  static Ints Truncate(Floats a) { return __builtin_convertvector(a, Ints); }
  static Floats ToFloats(Ints a) { return __builtin_convertvector(a, Floats); }
  static Floats Clamp(Floats a, float high) {
    return Lanes::Min(Lanes::Max(a, Floats{}), All(high));
  }
};

// The texels of one tile in each lane, from 0 to 255.
template <class Lanes>
using TileChannel = typename Lanes::Floats[16];

// Sums over some texels, from which follow their mean and how they spread about it.
template <class Lanes, int kChannels>
struct Moments {
  using Math = LaneMath<Lanes>;
  using Floats = typename Lanes::Floats;

  // Each channel, then each product of two. They are whole numbers below 2^24, and so exact.
  static constexpr int kCount = kChannels + kChannels * (kChannels + 1) / 2;
  Floats sums[kCount];

  // The texel counts where `weight` is 1, and not where it is 0.
  void Add(const TileChannel<Lanes>* channels, int texel, Floats weight) {
    int at = kChannels;
#pragma GCC unroll 8
    for (int a = 0; a < kChannels; ++a) {
      const Floats value = channels[a][texel] * weight;
      sums[a] += value;
#pragma GCC unroll 8
      for (int b = 0; b <= a; ++b) sums[at++] += value * channels[b][texel];
    }
  }

  // The covariance matrix times the square of the number of texels, which is exact too.
  void Scatter(Floats count, Floats (&matrix)[kChannels][kChannels]) const {
    int at = kChannels;
#pragma GCC unroll 8
    for (int a = 0; a < kChannels; ++a) {
#pragma GCC unroll 8
      for (int b = 0; b <= a; ++b)
        matrix[a][b] = matrix[b][a] = sums[at++] * count - sums[a] * sums[b];
    }
  }

  // The squared distances of the texels along their best line, and from it. Channel `without` is
  // left out. It takes the matrix to have two eigenvalues, which its trace and norm then give.
  void Spread(float count, Floats& along, Floats& across, int without = -1) const {
    Floats matrix[kChannels][kChannels];
    Scatter(Math::All(count), matrix);
    Floats trace{};
    Floats diagonal{};
    Floats others{};
#pragma GCC unroll 8
    for (int a = 0; a < kChannels; ++a) {
      if (a == without) continue;
      trace += matrix[a][a];
      diagonal += matrix[a][a] * matrix[a][a];
#pragma GCC unroll 8
      for (int b = 0; b < a; ++b) {
        if (b != without) others += matrix[a][b] * matrix[a][b];
      }
    }
    const Floats gap = Math::Sqrt(Math::Max(2 * diagonal + 4 * others - trace * trace, Floats{}));
    along = (trace + gap) * (0.5F / count);
    across = (trace - gap) * (0.5F / count);
  }
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_BLOCK_BC7_LANES_H_
