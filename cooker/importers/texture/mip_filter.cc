#include "cooker/importers/texture/mip_filter.h"

#include <array>
#include <atomic>
#include <cmath>
#include <cstring>
#include <vector>

#include "cooker/importers/texture/linear_light.h"
#include "cooker/importers/texture/source_image.h"

namespace content {
namespace {

// For values that are not negative, where it is much faster than std::lround.
int Round(float value) { return (static_cast<int>(value * 2) + 1) / 2; }

// For a normal whose components run from 0 to twice `zero`.
inline void Renormalize(float zero, std::array<float, 4>& texel) {
  std::array<float, 3> normal = {texel[0] - zero, texel[1] - zero, texel[2] - zero};
  const float length =
      std::sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
  // Opposite normals cancel, and leave only rounding noise for a direction.
  const bool cancelled = length < zero / 127.5F;
  if (cancelled) normal = {0, 0, 1};
  const float scale = cancelled ? zero : zero / length;
  for (int c = 0; c < 3; ++c) texel[c] = normal[c] * scale + zero;
}

// Each mean takes texels whose weights sum to one.
struct LinearMean {
  static constexpr bool kKeepsFlatAreas = true;
  std::array<float, 4> sum{};

  void Add(const uint8_t* texel, float weight) {
    for (int c = 0; c < 4; ++c) sum[c] += static_cast<float>(texel[c]) * weight;
  }
  void Write(uint8_t* texel) const {
    for (int c = 0; c < 4; ++c) texel[c] = Round(sum[c]);
  }
};

struct NormalMean : LinearMean {
  static constexpr bool kKeepsFlatAreas = false;

  void Write(uint8_t* texel) const {
    LinearMean unit = *this;
    Renormalize(127.5F, unit.sum);
    unit.Write(texel);
  }
};

template <bool kIsWeighted>
struct ColorMean {
  static constexpr bool kKeepsFlatAreas = true;
  const SrgbTables* srgb = &Srgb();
  float red = 0, green = 0, blue = 0, alpha = 0, total = 0;

  void Add(const uint8_t* texel, float weight) {
    // The small constant keeps the colour of a wholly transparent area, which a GPU's filter blends
    // in.
    const float share =
        kIsWeighted ? (static_cast<float>(texel[3]) + 1.0F / 1024) * weight : weight;
    red += srgb->to_linear[texel[0]] * share;
    green += srgb->to_linear[texel[1]] * share;
    blue += srgb->to_linear[texel[2]] * share;
    alpha += static_cast<float>(texel[3]) * weight;
    total += share;
  }
  void Write(uint8_t* texel) const {
    const float scale = kLinearSteps / total;
    texel[0] = srgb->from_linear[Round(red * scale)];
    texel[1] = srgb->from_linear[Round(green * scale)];
    texel[2] = srgb->from_linear[Round(blue * scale)];
    texel[3] = Round(alpha);
  }
};

// The weights of up to three source positions in a row, in one target position.
struct Taps {
  size_t first = 0;
  size_t count = 0;
  std::array<float, 3> weights{};
};

std::vector<Taps> TapsToHalve(uint32_t side) {
  if (side == 1) return {{0, 1, {1}}};
  const uint32_t half = side / 2;
  const auto share = [&](uint32_t part) {
    return static_cast<float>(part) / static_cast<float>(side);
  };
  std::vector<Taps> taps(half);
  for (uint32_t i = 0; i < half; ++i)
    taps[i] = side % 2 == 0 ? Taps{2 * i, 2, {0.5F, 0.5F}}
                            : Taps{2 * i, 3, {share(half - i), share(half), share(i + 1)}};
  return taps;
}

std::vector<Taps> TapsToStretch(uint32_t from, uint32_t to) {
  std::vector<Taps> taps(to);
  for (uint32_t i = 0; i < to; ++i) {
    const double place = std::clamp((i + 0.5) * from / to - 0.5, 0.0, from - 1.0);
    const auto next = static_cast<float>(place - std::floor(place));
    taps[i] = {static_cast<size_t>(place), next > 0 ? 2U : 1U, {1 - next, next}};
  }
  return taps;
}

// Gives one of the means above the texels of images.
template <class Mean>
struct NarrowMean : Mean {
  void Add(const SourceImage& image, size_t index, float weight) {
    Mean::Add(image.Texel(index), weight);
  }
  void Write(SourceImage& image, size_t index) const { Mean::Write(image.Texel(index)); }
};

// For 16 bits and for HDR. Normals are stored as in 8 bits, from 0 to 1.
struct WideMean {
  Averaging averaging;
  Rgba sum{};
  float total = 0;

  bool is_color() const {
    return averaging == Averaging::kColor || averaging == Averaging::kByCoverage;
  }
  void Add(const SourceImage& image, size_t index, float weight) {
    const Rgba values = LoadLight(image, index, is_color());
    const float share = averaging == Averaging::kByCoverage
                            ? (std::clamp(values[3], 0.0F, 1.0F) + 0x1p-24F) * weight
                            : weight;
    for (int c = 0; c < 3; ++c) sum[c] += values[c] * share;
    sum[3] += values[3] * weight;
    total += share;
  }
  void Write(SourceImage& image, size_t index) const {
    Rgba mean = {sum[0] / total, sum[1] / total, sum[2] / total, sum[3]};
    if (averaging == Averaging::kNormals) Renormalize(0.5F, mean);
    StoreLight(image, index, is_color(), mean);
  }
};

SourceImage Filtered(const SourceImage& source, const std::vector<Taps>& columns,
                     const std::vector<Taps>& rows, const auto& empty) {
  SourceImage target = source.BlankOfSize(columns.size(), rows.size());
  size_t index = 0;
  for (const Taps& row : rows) {
    for (const Taps& column : columns) {
      auto mean = empty;
      for (size_t down = 0; down < row.count; ++down) {
        const size_t first = (row.first + down) * source.width + column.first;
        for (size_t across = 0; across < column.count; ++across)
          mean.Add(source, first + across, row.weights[down] * column.weights[across]);
      }
      mean.Write(target, index++);
    }
  }
  return target;
}

// The usual case, with its loops unrolled, and with no arithmetic where the four texels are equal.
template <class Mean>
void HalveEvenSides(const uint8_t* source, uint32_t width, uint32_t height, uint8_t* target) {
  const Mean empty;
  const size_t pitch = width * kTexelSize;
  for (size_t y = 0; y < height; y += 2) {
    for (size_t x = 0; x < width; x += 2, target += kTexelSize) {
      const uint8_t* top = source + y * pitch + x * kTexelSize;
      const uint8_t* bottom = top + pitch;
      if (Mean::kKeepsFlatAreas && std::memcmp(top, bottom, 2 * kTexelSize) == 0 &&
          std::memcmp(top, top + kTexelSize, kTexelSize) == 0) {
        std::memcpy(target, top, kTexelSize);
        continue;
      }
      Mean mean = empty;
      mean.Add(top, 0.25F);
      mean.Add(top + kTexelSize, 0.25F);
      mean.Add(bottom, 0.25F);
      mean.Add(bottom + kTexelSize, 0.25F);
      mean.Write(target);
    }
  }
}

SourceImage WithNarrowMean(Averaging averaging, const auto& filter) {
  switch (averaging) {
    case Averaging::kColor:
      return filter(ColorMean<false>());
    case Averaging::kByCoverage:
      return filter(ColorMean<true>());
    case Averaging::kNormals:
      return filter(NormalMean());
    case Averaging::kPlain:
      break;
  }
  return filter(LinearMean());
}

SourceImage Resampled(const SourceImage& image, const std::vector<Taps>& columns,
                      const std::vector<Taps>& rows, Averaging averaging) {
  if (image.texel_size() != kTexelSize) return Filtered(image, columns, rows, WideMean{averaging});
  return WithNarrowMean(averaging, [&]<class Mean>(Mean /*kind*/) {
    return Filtered(image, columns, rows, NarrowMean<Mean>());
  });
}

}  // namespace

SourceImage Halved(const SourceImage& image, Averaging averaging, const ThreadShare& threads) {
  if (image.texel_size() != kTexelSize || image.width % 2 != 0 || image.height % 2 != 0)
    return Resampled(image, TapsToHalve(image.width), TapsToHalve(image.height), averaging);
  return WithNarrowMean(averaging, [&]<class Mean>(Mean /*kind*/) {
    SourceImage half = image.BlankOfSize(image.width / 2, image.height / 2);
    constexpr uint32_t kRows = 64;
    constexpr size_t kTexelsWorthAThread = 1 << 19;
    std::atomic<uint32_t> next = 0;
    threads.Run(image.count() / kTexelsWorthAThread, [&](size_t /*thread*/) {
      for (uint32_t top = 0; (top = next.fetch_add(kRows)) < image.height;)
        HalveEvenSides<Mean>(image.Texel(size_t{top} * image.width), image.width,
                             std::min(kRows, image.height - top),
                             half.Texel(size_t{top} / 2 * half.width));
    });
    return half;
  });
}

SourceImage Stretched(SourceImage image, uint32_t width, uint32_t height, Averaging averaging) {
  if (width == image.width && height == image.height) return image;
  return Resampled(image, TapsToStretch(image.width, width), TapsToStretch(image.height, height),
                   averaging);
}

}  // namespace content
