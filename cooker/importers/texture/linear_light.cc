#include "cooker/importers/texture/linear_light.h"

#include <algorithm>
#include <cmath>

namespace content {
namespace {

double FromSrgb(double value) {
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}
double ToSrgb(double light) {
  return light <= 0.0031308 ? light * 12.92 : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

SrgbTables MakeSrgbTables() {
  SrgbTables tables{};
  int step = 0;
  for (int code = 0; code < 256; ++code) {
    tables.to_linear[code] = static_cast<float>(FromSrgb(code / 255.0));
    const double next_code_starts = FromSrgb((code + 0.5) / 255) * kLinearSteps;
    while (step <= kLinearSteps && step < next_code_starts) tables.from_linear[step++] = code;
  }
  return tables;
}

}  // namespace

const SrgbTables& Srgb() {
  static const SrgbTables tables = MakeSrgbTables();
  return tables;
}

Rgba LoadLight(const SourceImage& image, size_t index, bool is_color) {
  Rgba light = image.Load(index);
  for (int c = 0; c < 3 && is_color && !image.hdr; ++c)
    light[c] = image.deep ? static_cast<float>(FromSrgb(light[c]))
                          : Srgb().to_linear[image.Texel(index)[c]];
  return light;
}

void StoreLight(SourceImage& image, size_t index, bool is_color, Rgba light) {
  for (int c = 0; c < 3 && is_color && !image.hdr; ++c) {
    const float clipped = std::clamp(light[c], 0.0F, 1.0F);
    light[c] =
        image.deep
            ? static_cast<float>(ToSrgb(clipped))
            : static_cast<float>(Srgb().from_linear[std::lrint(clipped * kLinearSteps)]) / 255;
  }
  image.Store(index, light);
}

}  // namespace content
