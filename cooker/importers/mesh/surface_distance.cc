// The distance from a triangle is convex, so over a convex piece it is greatest at a corner. That
// bounds the piece's distance from the whole surface, and the piece with the worst bound is cut in
// two until the bound comes close to a distance that was really found.

#include "cooker/importers/mesh/surface_distance.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>
#include <vector>

namespace content {
namespace {

constexpr double kSlack = 1.1;
constexpr size_t kCutsForEachTriangle = 32;
constexpr size_t kSpareCuts = 4096;

struct Piece {
  std::vector<Vector> corners;        // Of a convex polygon, in order.
  const Triangle* nearest = nullptr;  // Of the other surface, to its middle.
};

struct Plane {
  Vector point;
  Vector normal;

  double Height(const Vector& p) const { return (p - point).Dot(normal); }
};

// The squared distance of the farthest corner, and that corner.
std::pair<double, Vector> Farthest(std::span<const Vector> corners, const Triangle& triangle) {
  std::pair<double, Vector> farthest = {0, corners[0]};
  for (const Vector& corner : corners) {
    if (const double squared = SquaredDistance(corner, triangle); squared > farthest.first)
      farthest = {squared, corner};
  }
  return farthest;
}

// Along an edge of the nearest triangle if one crosses the piece, since the rest then lies over a
// neighbour. Otherwise across the middle of the piece's length.
Plane ChooseCut(const Piece& piece) {
  Plane halving;
  for (const Vector& a : piece.corners) {
    for (const Vector& b : piece.corners) {
      if ((b - a).Dot(b - a) > halving.normal.Dot(halving.normal)) halving = {(a + b) * 0.5, b - a};
    }
  }
  const double hair = 1e-6 * std::sqrt(halving.normal.Dot(halving.normal));
  const Triangle& t = *piece.nearest;
  const Vector up = (t[1] - t[0]).Cross(t[2] - t[0]);
  Plane best = halving;
  double best_reach = hair;
  for (size_t i = 0; i < 3; ++i) {
    const Plane wall{t[i], (t[(i + 1) % 3] - t[i]).Cross(up).Unit()};
    double inside = 0;
    double outside = 0;
    for (const Vector& corner : piece.corners) {
      inside = std::max(inside, -wall.Height(corner));
      outside = std::max(outside, wall.Height(corner));
    }
    if (inside > hair && outside > best_reach) {
      best = wall;
      best_reach = outside;
    }
  }
  return best;
}

std::array<std::vector<Vector>, 2> Cut(const std::vector<Vector>& corners, const Plane& plane) {
  std::array<std::vector<Vector>, 2> sides;
  for (size_t i = 0; i < corners.size(); ++i) {
    const Vector& from = corners[i];
    const Vector& to = corners[(i + 1) % corners.size()];
    const double start = plane.Height(from);
    const double end = plane.Height(to);
    if (start <= 0) sides[0].push_back(from);
    if (start >= 0) sides[1].push_back(from);
    if (std::min(start, end) >= 0 || std::max(start, end) <= 0) continue;
    for (std::vector<Vector>& side : sides)
      side.push_back(from + (to - from) * (start / (start - end)));
  }
  return sides;
}

// From one surface to another. Every distance in here is squared.
class Refinement {
 public:
  Refinement(const TriangleTree& to, double enough)
      : to_(to), guess_(to.triangles().data()), enough_(enough) {}

  double Bound(const TriangleTree& from) {
    for (const Triangle& triangle : from.triangles()) Add(triangle);
    size_t cuts =
        kSpareCuts + kCutsForEachTriangle * (from.triangles().size() + to_.triangles().size());
    for (; cuts > 0 && !open_.empty() && !IsTight(open_.begin()->first); --cuts) {
      const Piece piece = std::move(open_.extract(open_.begin()).mapped());
      guess_ = piece.nearest;
      Probe(Farthest(piece.corners, *piece.nearest).second);
      for (const std::vector<Vector>& side : Cut(piece.corners, ChooseCut(piece))) {
        guess_ = piece.nearest;
        if (!side.empty()) Add(side);
      }
    }
    return open_.empty() ? settled_ : std::max(settled_, open_.begin()->first);
  }

 private:
  bool IsTight(double bound) const { return bound <= std::max(enough_, found_ * kSlack * kSlack); }

  void Probe(const Vector& point) {
    guess_ = &to_.Nearest(point, *guess_);
    found_ = std::max(found_, SquaredDistance(point, *guess_));
  }

  void Add(std::span<const Vector> corners) {
    double bound = Farthest(corners, *guess_).first;
    if (!IsTight(bound)) {
      Vector sum;
      for (const Vector& corner : corners) sum = sum + corner;
      Probe(sum * (1.0 / static_cast<double>(corners.size())));
      bound = std::min(bound, Farthest(corners, *guess_).first);
    }
    if (IsTight(bound)) {
      settled_ = std::max(settled_, bound);
    } else {
      open_.emplace(bound, Piece{{corners.begin(), corners.end()}, guess_});
    }
  }

  const TriangleTree& to_;
  const Triangle* guess_;
  double enough_;
  double found_ = 0;    // The greatest true distance of a point so far.
  double settled_ = 0;  // The greatest bound of the pieces that need no cut.
  std::multimap<double, Piece, std::greater<>> open_;  // By their bounds.
};

}  // namespace

double BoundDistance(const TriangleTree& a, const TriangleTree& b, double enough) {
  const double there = Refinement(b, enough * enough).Bound(a);
  const double back = Refinement(a, std::max(there, enough * enough)).Bound(b);
  return std::sqrt(std::max(there, back));
}

}  // namespace content
