#include "cooker/importers/texture/cube_map.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec4.hpp>
#include <numbers>

#include <glm/common.hpp>
#include "cooker/importers/texture/linear_light.h"

namespace content {
namespace {

struct FaceAxes {
  glm::vec3 ahead;
  glm::vec3 right;
  glm::vec3 down;
};

FaceAxes AxesOf(size_t face) {
  const FaceAxes axes[kCubeFaces] = {
      {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
      {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
      {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}};
  return axes[face];
}

// Of the part of a face between its middle and that corner.
double SolidAngleTo(double u, double v) { return std::atan2(u * v, std::sqrt(u * u + v * v + 1)); }

// One row or column of points on the sphere, and the two of the panorama that it lies between.
struct Meridian {
  float sine;
  float cosine;
  size_t pixels[2];
  float next;  // The second's weight.
};

// They are closer than the cube's smallest texels, and no farther apart than the pixels.
std::vector<Meridian> Meridians(uint32_t pixels, double start, double angle, uint32_t side,
                                bool wraps) {
  const auto each = static_cast<size_t>(std::ceil(angle / pixels * std::max(side, 32U) / 0.7));
  std::vector<Meridian> lines(pixels * each);
  for (size_t i = 0; i < lines.size(); ++i) {
    const double share = (static_cast<double>(i) + 0.5) / static_cast<double>(lines.size());
    const double place = (static_cast<double>(i) + 0.5) / static_cast<double>(each) + 0.5;
    const auto after = static_cast<size_t>(place);
    lines[i] = {static_cast<float>(std::sin(start + share * angle)),
                static_cast<float>(std::cos(start + share * angle)),
                {after > 0 ? after - 1
                 : wraps   ? pixels - 1
                           : 0,
                 after < pixels ? after
                 : wraps        ? 0
                                : pixels - 1},
                static_cast<float>(place - static_cast<double>(after))};
  }
  return lines;
}

// Gathering from the panorama could miss a small sun. So its points are shared out among texels.
SourceImage ProjectFace(const SourceImage& panorama, size_t face, uint32_t side, bool is_color) {
  constexpr double kPi = std::numbers::pi;
  const std::vector<Meridian> columns = Meridians(panorama.width, -kPi, 2 * kPi, side, true);
  const FaceAxes axes = AxesOf(face);
  // With a border, which spares a test for each share.
  const size_t pitch = side + 2;
  std::vector<glm::vec4> sums(pitch * pitch, glm::vec4(0));
  std::vector<float> weights(sums.size());
  std::vector<glm::vec4> lights(panorama.width);
  const float half = static_cast<float>(side) / 2;
  for (const Meridian& row : Meridians(panorama.height, 0, kPi, side, false)) {
    for (size_t x = 0; x < lights.size(); ++x) {
      const auto light = [&](size_t y) {
        return std::bit_cast<glm::vec4>(LoadLight(panorama, y * panorama.width + x, is_color));
      };
      lights[x] = row.next == 0 ? light(row.pixels[0])
                                : glm::mix(light(row.pixels[0]), light(row.pixels[1]), row.next);
    }
    for (const Meridian& column : columns) {
      const glm::vec3 direction(row.sine * column.cosine, row.cosine, row.sine * column.sine);
      const float ahead = glm::dot(direction, axes.ahead);
      if (ahead < 0.3F) continue;
      const float x = (glm::dot(direction, axes.right) / ahead + 1) * half + 0.5F;
      const float y = (glm::dot(direction, axes.down) / ahead + 1) * half + 0.5F;
      if (std::min(x, y) < 0 || std::max(x, y) >= 2 * half + 1) continue;
      const glm::vec4 light =
          glm::mix(lights[column.pixels[0]], lights[column.pixels[1]], column.next);
      const auto left = static_cast<size_t>(x);
      const auto top = static_cast<size_t>(y);
      const float across = x - static_cast<float>(left);
      const float down = y - static_cast<float>(top);
      for (size_t corner = 0; corner < 4; ++corner) {
        const float weight =
            row.sine * (corner % 2 == 1 ? across : 1 - across) * (corner >= 2 ? down : 1 - down);
        const size_t at = (top + corner / 2) * pitch + left + corner % 2;
        sums[at] += light * weight;
        weights[at] += weight;
      }
    }
  }
  SourceImage image = panorama.BlankOfSize(side, side);
  for (size_t i = 0; i < image.count(); ++i) {
    const size_t at = (i / side + 1) * pitch + i % side + 1;
    StoreLight(image, i, is_color, std::bit_cast<Rgba>(sums[at] / weights[at]));
  }
  return image;
}

}  // namespace

CubeTexel CubeTexelAt(size_t face, size_t x, size_t y, uint32_t side) {
  const FaceAxes axes = AxesOf(face);
  const double half = 1.0 / side;
  const double u = static_cast<double>(2 * x + 1) * half - 1;
  const double v = static_cast<double>(2 * y + 1) * half - 1;
  const double squared = u * u + v * v + 1;
  // The exact form takes long, and only large texels need it.
  const double angle =
      side > 64 ? 4 * half * half / (squared * std::sqrt(squared))
                : SolidAngleTo(u + half, v + half) - SolidAngleTo(u - half, v + half) -
                      SolidAngleTo(u + half, v - half) + SolidAngleTo(u - half, v - half);
  return {glm::normalize(axes.ahead + axes.right * static_cast<float>(u) +
                         axes.down * static_cast<float>(v)),
          static_cast<float>(angle)};
}

std::vector<SourceImage> FacesOfPanorama(const SourceImage& panorama, uint32_t side, bool is_color,
                                         const ThreadShare& threads) {
  std::vector<SourceImage> faces(kCubeFaces);
  std::atomic<size_t> next = 0;
  threads.Run(kCubeFaces, [&](size_t /*thread*/) {
    for (size_t face = 0; (face = next++) < kCubeFaces;)
      faces[face] = ProjectFace(panorama, face, side, is_color);
  });
  return faces;
}

}  // namespace content
