#include "cooker/importers/mesh/decompose.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace content {
namespace {

using Axis = std::array<double, 3>;
using Basis = std::array<Axis, 3>;

double Dot(const Axis& a, const Axis& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

// The part of `axis` at right angles to each of `basis`, which are of unit or zero length.
Axis Reject(Axis axis, const Basis& basis) {
  for (const Axis& other : basis) {
    const double along = Dot(axis, other);
    for (size_t c = 0; c < 3; ++c) axis[c] -= along * other[c];
  }
  return axis;
}

// Sets basis[index] from `axis`, unless less than `least` of its length is a new direction.
bool Extend(Basis& basis, size_t index, const Axis& axis, double least) {
  const Axis rest = Reject(axis, basis);
  const double length = std::sqrt(Dot(rest, rest));
  if (length <= least * std::sqrt(Dot(axis, axis))) return false;
  basis[index] = {rest[0] / length, rest[1] / length, rest[2] / length};
  return true;
}

// Gram-Schmidt. A column that gives no direction gets one, and is never the cause of a mirror.
Basis RotationOf(const Basis& columns) {
  constexpr Basis kIdentity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Basis basis{};
  std::array<bool, 3> given{};
  for (size_t i = 0; i < 3; ++i) given[i] = Extend(basis, i, columns[i], 1e-6);
  size_t flippable = 0;
  for (size_t i = 0; i < 3; ++i) {
    if (given[i]) continue;
    flippable = i;
    for (size_t step = 0; step < 3; ++step) {
      if (Extend(basis, i, kIdentity[(i + step) % 3], 0.5)) break;
    }
  }
  const auto& [x, y, z] = basis;
  const Axis cross = {x[1] * y[2] - x[2] * y[1], x[2] * y[0] - x[0] * y[2],
                      x[0] * y[1] - x[1] * y[0]};
  if (Dot(cross, z) < 0) {
    for (double& value : basis[flippable]) value = -value;
  }
  return basis;
}

// Each row is the quaternion times one of its own components; the largest is the best conditioned.
std::array<float, 4> QuaternionOf(const Basis& basis) {
  const auto& [x, y, z] = basis;
  const std::array<std::array<double, 4>, 4> rows = {{
      {1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]},
      {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
      {x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
      {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]},
  }};
  size_t best = 3;
  for (size_t i = 0; i < 3; ++i) {
    if (rows[i][i] > rows[best][best]) best = i;
  }
  return UnitQuaternion(rows[best]);
}

}  // namespace

Decomposition Decompose(const std::array<float, 16>& matrix) {
  constexpr double kTolerance = 1e-3;
  constexpr double kLargest = std::numeric_limits<float>::max();
  Basis columns;
  for (size_t i = 0; i < 3; ++i) columns[i] = {matrix[4 * i], matrix[4 * i + 1], matrix[4 * i + 2]};
  const Basis rotation = RotationOf(columns);
  Decomposition result{.transform = {.translation = {matrix[12], matrix[13], matrix[14]},
                                     .rotation = QuaternionOf(rotation)},
                       .exact = std::abs(matrix[15] - 1) < kTolerance};
  for (size_t i = 0; i < 3; ++i) {
    const double scale = Dot(columns[i], rotation[i]);
    const double length_squared = Dot(columns[i], columns[i]);
    result.transform.scale[i] = static_cast<float>(std::clamp(scale, -kLargest, kLargest));
    result.exact &= std::abs(matrix[4 * i + 3]) < kTolerance &&
                    length_squared - scale * scale <= kTolerance * kTolerance * length_squared;
  }
  return result;
}

std::array<float, 4> UnitQuaternion(const std::array<double, 4>& xyzw) {
  const auto [x, y, z, w] = xyzw;
  const double length = std::sqrt(x * x + y * y + z * z + w * w);
  if (length == 0) return {0, 0, 0, 1};
  return {static_cast<float>(x / length), static_cast<float>(y / length),
          static_cast<float>(z / length), static_cast<float>(w / length)};
}

}  // namespace content
