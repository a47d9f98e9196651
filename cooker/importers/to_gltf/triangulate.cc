#include "cooker/importers/to_gltf/triangulate.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace content {
namespace {

using Point = std::array<double, 2>;

double Turn(const Point& a, const Point& b, const Point& c) {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

// The polygon as seen along the axis that shows most of it, counter-clockwise.
std::vector<Point> Flatten(std::span<const uint32_t> corners, std::span<const float> positions) {
  const auto at = [&](size_t corner, size_t axis) -> double {
    return positions[size_t{corners[corner % corners.size()]} * 3 + axis % 3];
  };
  std::array<double, 3> normal{};
  for (size_t i = 0; i < corners.size(); ++i) {
    for (size_t c = 0; c < 3; ++c)
      normal[c] += (at(i, c + 1) - at(i + 1, c + 1)) * (at(i, c + 2) + at(i + 1, c + 2));
  }
  const size_t axis =
      std::max_element(normal.begin(), normal.end(),
                       [](double a, double b) { return std::abs(a) < std::abs(b); }) -
      normal.begin();
  std::vector<Point> points(corners.size());
  for (size_t i = 0; i < points.size(); ++i)
    points[i] = {normal[axis] < 0 ? -at(i, axis + 1) : at(i, axis + 1), at(i, axis + 2)};
  return points;
}

// A polygon from which corners are cut one at a time.
class Ring {
 public:
  explicit Ring(std::vector<Point> points) : points_(std::move(points)) {
    const size_t size = points_.size();
    for (size_t i = 0; i < size; ++i) links_.push_back({(i + size - 1) % size, (i + 1) % size});
    for (size_t i = 0; i < size; ++i) {
      if (!IsConvex(i)) blockers_.push_back(i);
    }
  }

  size_t Before(size_t corner) const { return links_[corner][0]; }
  size_t After(size_t corner) const { return links_[corner][1]; }

  // A corner that doubles one of the ear's does not block it: that is how holes are bridged.
  bool IsEar(size_t corner) const {
    const Point& a = points_[Before(corner)];
    const Point& b = points_[corner];
    const Point& c = points_[After(corner)];
    return IsConvex(corner) && std::none_of(blockers_.begin(), blockers_.end(), [&](size_t other) {
             const Point& p = points_[other];
             return Turn(a, b, p) >= 0 && Turn(b, c, p) >= 0 && Turn(c, a, p) >= 0 && p != a &&
                    p != b && p != c;
           });
  }

  // The corner whose triangle has the least area, for when there is no ear.
  size_t Flattest(size_t start) const {
    size_t best = start;
    for (size_t i = After(start); i != start; i = After(i)) {
      if (std::abs(TurnAt(i)) < std::abs(TurnAt(best))) best = i;
    }
    return best;
  }

  void Cut(size_t corner) {
    links_[Before(corner)][1] = After(corner);
    links_[After(corner)][0] = Before(corner);
    std::erase_if(blockers_, [&](size_t other) { return other == corner || IsConvex(other); });
  }

 private:
  double TurnAt(size_t corner) const {
    return Turn(points_[Before(corner)], points_[corner], points_[After(corner)]);
  }
  bool IsConvex(size_t corner) const { return TurnAt(corner) > 0; }

  std::vector<Point> points_;
  std::vector<std::array<size_t, 2>> links_;
  std::vector<size_t> blockers_;  // Only a corner that is not convex can lie in an ear.
};

}  // namespace

void Triangulate(std::span<const uint32_t> corners, std::span<const float> positions,
                 std::vector<uint32_t>& indices) {
  if (corners.size() == 3) {
    indices.insert(indices.end(), corners.begin(), corners.end());
    return;
  }
  Ring ring(Flatten(corners, positions));
  size_t corner = 1;
  for (size_t left = corners.size(); left >= 3; --left) {
    size_t tried = 0;
    for (; tried < left && !ring.IsEar(corner); ++tried) corner = ring.After(corner);
    if (tried == left) corner = ring.Flattest(corner);
    indices.insert(indices.end(),
                   {corners[ring.Before(corner)], corners[corner], corners[ring.After(corner)]});
    ring.Cut(corner);
    corner = ring.After(corner);
  }
}

}  // namespace content
