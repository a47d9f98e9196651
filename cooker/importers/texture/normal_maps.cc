#include "cooker/importers/texture/normal_maps.h"

#include <algorithm>
#include <cmath>

namespace content {

bool LooksLikeNormals(const SourceImage& image) {
  constexpr size_t kMostSamples = 1024;
  constexpr size_t kScatter = 2654435761;
  float count = 0;
  float units = 0;
  float lean[2] = {};
  for (size_t i = 0; i < std::min(kMostSamples, image.count()); ++i) {
    const Rgba texel = image.Load(i * kScatter % image.count());
    // Bakers leave black between islands.
    if (texel[0] + texel[1] + texel[2] == 0) continue;
    const float x = 2 * texel[0] - 1;
    const float y = 2 * texel[1] - 1;
    const float z = 2 * texel[2] - 1;
    const float squared =
        x * x + y * y + (texel[2] == 0 ? std::max(1 - x * x - y * y, 0.0F) : z * z);
    ++count;
    units += squared > 0.64F && squared < 1.35F ? 1 : 0;
    lean[0] += x;
    lean[1] += y;
  }
  return units > 0.6F * count && std::max(std::abs(lean[0]), std::abs(lean[1])) < 0.5F * count;
}

void RebuildZ(SourceImage& image) {
  for (size_t i = 0; i < image.count(); ++i) {
    if (image.Load(i)[2] != 0) return;
  }
  for (size_t i = 0; i < image.count(); ++i) {
    Rgba texel = image.Load(i);
    const float x = 2 * texel[0] - 1;
    const float y = 2 * texel[1] - 1;
    texel[2] = (std::sqrt(std::max(1 - x * x - y * y, 0.0F)) + 1) / 2;
    image.Store(i, texel);
  }
}

void FlipGreen(SourceImage& image) {
  for (size_t i = 0; i < image.count(); ++i) {
    if (image.hdr) {
      Rgba texel = image.Load(i);
      texel[1] = 1 - texel[1];
      image.Store(i, texel);
    } else {
      image.SetSample(i, 1, image.full() - image.Sample(i, 1));
    }
  }
}

}  // namespace content
