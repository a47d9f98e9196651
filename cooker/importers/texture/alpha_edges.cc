#include "cooker/importers/texture/alpha_edges.h"

#include <cstring>
#include <vector>

#include "cooker/importers/texture/linear_light.h"

namespace content {

void Bleed(SourceImage& image) {
  constexpr uint16_t kFar = UINT16_MAX;
  std::vector<uint16_t> steps(image.count());
  for (size_t i = 0; i < steps.size(); ++i)
    steps[i] = (image.hdr ? image.Load(i)[3] > 0 : image.Sample(i, 3) > 0) ? 0 : kFar;
  const size_t color_size = image.texel_size() / 4 * 3;
  const auto take_if_nearer = [&](size_t to, size_t from) {
    if (steps[from] + 1 >= steps[to]) return;
    steps[to] = steps[from] + 1;
    std::memcpy(image.Texel(to), image.Texel(from), color_size);
  };
  const size_t width = image.width;
  for (size_t row = 0; row < steps.size(); row += width) {
    for (size_t i = row; i < row + width; ++i) {
      if (i > row) take_if_nearer(i, i - 1);
      if (row > 0) take_if_nearer(i, i - width);
    }
  }
  for (size_t end = steps.size(); end > 0; end -= width) {
    for (size_t i = end; i-- > end - width;) {
      if (i + 1 < end) take_if_nearer(i, i + 1);
      if (end < steps.size()) take_if_nearer(i, i + width);
    }
  }
}

void Premultiply(SourceImage& image) {
  for (size_t i = 0; !image.is_premultiplied && i < image.count(); ++i) {
    Rgba light = LoadLight(image, i, true);
    if (light[3] >= 1) continue;
    for (int c = 0; c < 3; ++c) light[c] *= light[3];
    StoreLight(image, i, true, light);
  }
  image.is_premultiplied = true;
}

}  // namespace content
