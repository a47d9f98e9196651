#include "cooker/importers/texture/alpha_coverage.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace content {
namespace {

using Histogram = std::array<size_t, 256>;

// How far from the threshold a stretched alpha stays, so that block compression seldom carries it
// across.
constexpr int kMargin = 4;

int AlphaAt(const SourceImage& image, size_t index) {
  if (image.texel_size() == kTexelSize) return image.Texel(index)[3];
  return static_cast<int>(std::lround(std::clamp(image.Load(index)[3], 0.0F, 1.0F) * 255));
}

void SetAlphaAt(SourceImage& image, size_t index, int alpha) {
  if (!image.hdr) return image.SetSample(index, 3, alpha * (image.full() / 255));
  Rgba values = image.Load(index);
  values[3] = static_cast<float>(alpha) / 255;
  image.Store(index, values);
}

Histogram HistogramOf(const SourceImage& image) {
  Histogram counts{};
  for (size_t i = 0; i < image.count(); ++i) ++counts[AlphaAt(image, i)];
  return counts;
}

size_t Reaching(const Histogram& counts, int alpha) {
  return std::accumulate(counts.begin() + alpha, counts.end(), size_t{0});
}

}  // namespace

double AlphaCoverage(const SourceImage& image, uint8_t threshold) {
  return static_cast<double>(Reaching(HistogramOf(image), threshold)) /
         static_cast<double>(image.count());
}

void SetAlphaCoverage(SourceImage& image, uint8_t threshold, double share) {
  const Histogram counts = HistogramOf(image);
  const size_t wanted = std::llround(share * static_cast<double>(image.count()));
  if (Reaching(counts, threshold) == wanted) return;

  // Every texel above the cut passes, and so do some of those at it, evenly spaced.
  int cut = 255;
  size_t from_cut = wanted;
  for (; counts[cut] < from_cut || counts[cut] == 0; --cut) from_cut -= counts[cut];

  const int lowest_pass = std::min(threshold + kMargin, 255);
  const int highest_fail = std::max(threshold - 1 - kMargin, 0);
  size_t owed = 0;
  for (size_t i = 0; i < image.count(); ++i) {
    const int alpha = AlphaAt(image, i);
    if (alpha == cut) owed += from_cut;
    if (alpha > cut || owed >= counts[cut]) {
      owed %= counts[cut];
      SetAlphaAt(image, i, 255 - (255 - alpha) * (255 - lowest_pass) / std::max(255 - cut, 1));
    } else {
      SetAlphaAt(image, i, alpha * highest_fail / std::max(cut, 1));
    }
  }
}

}  // namespace content
