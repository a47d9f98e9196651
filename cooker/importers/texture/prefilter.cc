#include "cooker/importers/texture/prefilter.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec4.hpp>
#include <numbers>

#include "cooker/importers/texture/cube_map.h"
#include "cooker/importers/texture/linear_light.h"

namespace content {
namespace {

// The sky as a tree of ever smaller patches. Sampling it at random would turn a small sun into
// speckles. Instead all of it is summed, and what is far from a lobe's middle in large patches.
class SkyTree {
 public:
  SkyTree(const std::vector<SourceImage>& faces, bool is_color)
      : faces_(faces), is_color_(is_color) {
    const uint32_t side = faces[0].width;
    for (size_t face = 0; face < kCubeFaces; ++face)
      whole_ += glm::dvec4(Add(face, 0, 0, side, side).energy);
  }

  const glm::dvec4& energy() const { return whole_; }

  glm::vec4 Reflected(const glm::vec3& normal, float roughness) const {
    const float alpha_squared = roughness * roughness * roughness * roughness;
    glm::vec4 sum(0);
    float total = 0;
    for (size_t i = 0; i < patches_.size();) {
      const Patch& patch = patches_[i];
      const float cosine = glm::dot(normal, patch.middle);
      // Both this distance and the lobe's width are squares of angles.
      constexpr float kFinest = 0.06F;
      if (patch.solid_angle > kFinest * std::min(2 - 2 * cosine + 4 * alpha_squared, 1.0F) &&
          patch.after > i + 1 && (cosine > 0 || cosine * cosine < 4 * patch.solid_angle)) {
        ++i;
        continue;
      }
      i = patch.after;
      if (cosine <= 0) continue;
      const float spread = (1 - cosine) / 2 + (1 + cosine) / 2 * alpha_squared;
      const float weight = cosine / (spread * spread);
      sum += patch.energy * weight;
      total += patch.solid_angle * weight;
    }
    return sum / total;
  }

  std::vector<float> Irradiance() const {
    constexpr double kPi = std::numbers::pi;
    glm::dvec3 sums[9] = {};
    for (size_t i = 0; i < patches_.size(); ++i) {
      if (patches_[i].after > i + 1) continue;
      const glm::dvec3 d = patches_[i].middle;
      const double basis[9] = {0.282095,
                               0.488603 * d.y,
                               0.488603 * d.z,
                               0.488603 * d.x,
                               1.092548 * d.x * d.y,
                               1.092548 * d.y * d.z,
                               0.315392 * (3 * d.z * d.z - 1),
                               1.092548 * d.x * d.z,
                               0.546274 * (d.x * d.x - d.y * d.y)};
      for (int k = 0; k < 9; ++k) sums[k] += glm::dvec3(patches_[i].energy) * basis[k];
    }
    std::vector<float> values;
    for (int k = 0; k < 9; ++k) {
      const double cosine_lobe = k == 0 ? kPi : k < 4 ? 2 * kPi / 3 : kPi / 4;
      for (int c = 0; c < 3; ++c) values.push_back(static_cast<float>(sums[k][c] * cosine_lobe));
    }
    return values;
  }

 private:
  struct Patch {
    glm::vec4 energy{0};
    glm::vec3 middle{0};  // Of its light.
    float solid_angle = 0;
    uint32_t after = 0;  // Its parts come next, up to here.
  };

  static float Brightness(const Patch& patch) {
    return std::abs(patch.energy.r) + std::abs(patch.energy.g) + std::abs(patch.energy.b) +
           1e-9F * patch.solid_angle;
  }

  Patch Add(size_t face, uint32_t left, uint32_t top, uint32_t width, uint32_t height) {
    constexpr uint32_t kMostAcross = 256;
    const uint32_t side = faces_[0].width;
    const size_t place = patches_.size();
    patches_.emplace_back();
    Patch whole;
    glm::dvec3 middle(0);
    const auto include = [&](const Patch& part) {
      whole.energy += part.energy;
      whole.solid_angle += part.solid_angle;
      middle += glm::dvec3(part.middle) * double{Brightness(part)};
    };
    if (std::max(width, height) <= (side + kMostAcross - 1) / kMostAcross) {
      for (uint32_t i = 0; i < width * height; ++i) {
        const size_t x = left + i % width;
        const size_t y = top + i / width;
        const CubeTexel texel = CubeTexelAt(face, x, y, side);
        include({std::bit_cast<glm::vec4>(LoadLight(faces_[face], y * side + x, is_color_)) *
                     texel.solid_angle,
                 texel.direction, texel.solid_angle});
      }
    } else {
      const uint32_t xs[] = {left, left + width / 2, left + width};
      const uint32_t ys[] = {top, top + height / 2, top + height};
      for (int quarter = 0; quarter < 4; ++quarter) {
        const int x = quarter % 2;
        const int y = quarter / 2;
        if (xs[x] < xs[x + 1] && ys[y] < ys[y + 1])
          include(Add(face, xs[x], ys[y], xs[x + 1] - xs[x], ys[y + 1] - ys[y]));
      }
    }
    whole.middle = glm::normalize(middle);
    whole.after = patches_.size();
    return patches_[place] = whole;
  }

  const std::vector<SourceImage>& faces_;
  const bool is_color_;
  std::vector<Patch> patches_;
  glm::dvec4 whole_{0};
};

// All six faces, one after another.
std::vector<glm::vec4> RoughLevel(const SkyTree& sky, uint32_t side, float roughness,
                                  const ThreadShare& threads) {
  std::vector<glm::vec4> lights(kCubeFaces * side * side);
  std::vector<glm::dvec4> energies(kCubeFaces * side, glm::dvec4(0));
  std::atomic<size_t> next = 0;
  threads.Run(side / 8, [&](size_t /*thread*/) {
    for (size_t row = 0; (row = next++) < energies.size();) {
      for (size_t x = 0; x < side; ++x) {
        const CubeTexel texel = CubeTexelAt(row / side, x, row % side, side);
        lights[row * side + x] = sky.Reflected(texel.direction, roughness);
        energies[row] += lights[row * side + x] * texel.solid_angle;
      }
    }
  });
  // Texels catch a lobe a little unevenly.
  glm::dvec4 energy(0);
  for (const glm::dvec4& row : energies) energy += row;
  glm::vec4 scale(1);
  for (int c = 0; c < 3; ++c) {
    if (energy[c] > 0)
      scale[c] = static_cast<float>(std::clamp(sky.energy()[c] / energy[c], 0.5, 2.0));
  }
  for (glm::vec4& light : lights) light *= scale;
  return lights;
}

}  // namespace

PrefilteredSky Prefilter(std::vector<SourceImage> faces, bool is_color,
                         const ThreadShare& threads) {
  const SkyTree tree(faces, is_color);
  const uint32_t largest = faces[0].width;
  const size_t count = std::max<size_t>(std::bit_width(largest / kSmallestPrefiltered), 1);
  PrefilteredSky sky{std::vector(kCubeFaces, std::vector<SourceImage>(count)), tree.Irradiance()};
  for (size_t level = 1; level < count; ++level) {
    const uint32_t side = largest >> level;
    const std::vector<glm::vec4> lights =
        RoughLevel(tree, side, static_cast<float>(level) / static_cast<float>(count - 1), threads);
    for (size_t face = 0; face < kCubeFaces; ++face) {
      SourceImage& mip = sky.faces[face][level] = faces[face].BlankOfSize(side, side);
      for (size_t i = 0; i < mip.count(); ++i)
        StoreLight(mip, i, is_color, std::bit_cast<Rgba>(lights[face * mip.count() + i]));
    }
  }
  for (size_t face = 0; face < kCubeFaces; ++face) sky.faces[face][0] = std::move(faces[face]);
  return sky;
}

}  // namespace content
