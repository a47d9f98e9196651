// The little linear algebra that cooking needs, in doubles so that no product of floats overflows.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_VECTOR_H_
#define CONTENT_COOKER_IMPORTERS_MESH_VECTOR_H_

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>

namespace content {

// The least float that is not below a distance, or else the greatest float.
inline float RoundedUp(double distance) {
  constexpr float kGreatest = std::numeric_limits<float>::max();
  if (distance >= kGreatest) return kGreatest;
  const auto nearest = static_cast<float>(distance);
  return nearest < distance ? std::nextafter(nearest, kGreatest) : nearest;
}

struct Vector {
  double x = 0;
  double y = 0;
  double z = 0;

  static Vector At(const float* values) { return {values[0], values[1], values[2]}; }

  // Adding zero turns -0 into 0, so that the two weld.
  void Store(float* values) const {
    values[0] = static_cast<float>(x) + 0.0F;
    values[1] = static_cast<float>(y) + 0.0F;
    values[2] = static_cast<float>(z) + 0.0F;
  }

  bool operator==(const Vector&) const = default;
  Vector operator+(const Vector& v) const { return {x + v.x, y + v.y, z + v.z}; }
  Vector operator-(const Vector& v) const { return {x - v.x, y - v.y, z - v.z}; }
  Vector operator*(double factor) const { return {x * factor, y * factor, z * factor}; }

  double Dot(const Vector& v) const { return x * v.x + y * v.y + z * v.z; }
  Vector Cross(const Vector& v) const {
    return {y * v.z - z * v.y, z * v.x - x * v.z, x * v.y - y * v.x};
  }
  bool IsZero() const { return Dot(*this) == 0; }

  // Zero stays zero.
  Vector Unit() const {
    const double length = std::sqrt(Dot(*this));
    return length == 0 ? Vector{} : Vector{x / length, y / length, z / length};
  }
};

// A signed permutation: where each of the three axes goes.
struct Axes {
  Vector x = {1, 0, 0};
  Vector y = {0, 1, 0};
  Vector z = {0, 0, 1};

  bool operator==(const Axes&) const = default;
  Vector operator*(const Vector& v) const { return x * v.x + y * v.y + z * v.z; }
  Axes operator*(const Axes& a) const { return {*this * a.x, *this * a.y, *this * a.z}; }
  Axes Inverse() const { return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}; }

  // -1 for a reflection, and otherwise 1.
  double Handedness() const { return x.Cross(y).Dot(z); }
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_VECTOR_H_
