#include "cooker/importers/texture/mip_filter.h"

#include <array>
#include <cmath>
#include <cstring>
#include <vector>

#include "cooker/importers/texture/source_image.h"

namespace content {
namespace {

// Fine enough that even the darkest sRGB codes are five steps apart.
constexpr int kLinearSteps = 16384;

struct SrgbTables {
  std::array<float, 256> to_linear;
  std::array<uint8_t, kLinearSteps + 1> from_linear;
};

SrgbTables MakeSrgbTables() {
  const auto decode = [](double code) {
    const double value = code / 255;
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  };
  SrgbTables tables{};
  int step = 0;
  for (int code = 0; code < 256; ++code) {
    tables.to_linear[code] = static_cast<float>(decode(code));
    const double next_code_starts = decode(code + 0.5) * kLinearSteps;
    while (step <= kLinearSteps && step < next_code_starts) tables.from_linear[step++] = code;
  }
  return tables;
}

const SrgbTables& Srgb() {
  static const SrgbTables tables = MakeSrgbTables();
  return tables;
}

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
  static constexpr size_t kSize = kTexelSize;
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

struct ColorMean {
  static constexpr size_t kSize = kTexelSize;
  static constexpr bool kKeepsFlatAreas = true;
  const SrgbTables* srgb = &Srgb();
  float red = 0, green = 0, blue = 0, alpha = 0, total = 0;

  void Add(const uint8_t* texel, float weight) {
    // The small constant keeps the colour of a wholly transparent area, which a GPU's filter blends
    // in.
    const float share = (static_cast<float>(texel[3]) + 1.0F / 1024) * weight;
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

// Normals are stored as in 8 bits, from 0 to 1.
template <TextureUsage Usage>
struct HdrMean {
  static constexpr size_t kSize = kHdrTexelSize;
  std::array<float, 4> sum{};
  float total = 0;

  void Add(const uint8_t* texel, float weight) {
    const std::array<float, 4> values = LoadHdrTexel(texel);
    const float share = Usage == TextureUsage::kColor
                            ? (std::clamp(values[3], 0.0F, 1.0F) + 0x1p-24F) * weight
                            : weight;
    for (int c = 0; c < 3; ++c) sum[c] += values[c] * share;
    sum[3] += values[3] * weight;
    total += share;
  }
  void Write(uint8_t* texel) const {
    std::array<float, 4> mean = {sum[0] / total, sum[1] / total, sum[2] / total, sum[3]};
    if (Usage == TextureUsage::kNormal) Renormalize(0.5F, mean);
    StoreHdrTexel(mean, texel);
  }
};

// The weights of source positions 2i, 2i + 1 and 2i + 2 in target position i.
struct Taps {
  size_t count = 0;
  std::array<float, 3> weights{};
};

std::vector<Taps> TapsOf(uint32_t side) {
  if (side == 1) return {{1, {1}}};
  const uint32_t half = side / 2;
  std::vector<Taps> taps(half, {2, {0.5F, 0.5F}});
  const auto share = [&](uint32_t part) {
    return static_cast<float>(part) / static_cast<float>(side);
  };
  for (uint32_t i = 0; side % 2 == 1 && i < half; ++i) {
    taps[i] = {3, {share(half - i), share(half), share(i + 1)}};
  }
  return taps;
}

template <class Mean>
void HalveAnySides(const uint8_t* source, uint32_t width, uint32_t height, uint8_t* target) {
  const Mean empty;
  const std::vector<Taps> columns = TapsOf(width);
  const std::vector<Taps> rows = TapsOf(height);
  for (size_t y = 0; y < rows.size(); ++y) {
    for (size_t x = 0; x < columns.size(); ++x, target += Mean::kSize) {
      Mean mean = empty;
      for (size_t down = 0; down < rows[y].count; ++down) {
        const uint8_t* first = source + ((2 * y + down) * width + 2 * x) * Mean::kSize;
        for (size_t across = 0; across < columns[x].count; ++across) {
          mean.Add(first + across * Mean::kSize,
                   rows[y].weights[down] * columns[x].weights[across]);
        }
      }
      mean.Write(target);
    }
  }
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

template <class Mean, TextureUsage Usage>
void Halve(const uint8_t* source, uint32_t width, uint32_t height, bool hdr, uint8_t* target) {
  if (hdr) return HalveAnySides<HdrMean<Usage>>(source, width, height, target);
  const bool even = width % 2 == 0 && height % 2 == 0;
  (even ? HalveEvenSides<Mean> : HalveAnySides<Mean>)(source, width, height, target);
}

}  // namespace

void HalveTexels(const uint8_t* source, uint32_t width, uint32_t height, TextureUsage usage,
                 bool hdr, uint8_t* target) {
  switch (usage) {
    case TextureUsage::kColor:
      return Halve<ColorMean, TextureUsage::kColor>(source, width, height, hdr, target);
    case TextureUsage::kNormal:
      return Halve<NormalMean, TextureUsage::kNormal>(source, width, height, hdr, target);
    case TextureUsage::kLinear:
      return Halve<LinearMean, TextureUsage::kLinear>(source, width, height, hdr, target);
  }
}

}  // namespace content
