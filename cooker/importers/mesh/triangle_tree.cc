#include "cooker/importers/mesh/triangle_tree.h"

#include <algorithm>
#include <limits>

namespace content {
namespace {

double SquaredDistanceToEdge(const Vector& point, const Vector& from, const Vector& to) {
  const Vector edge = to - from;
  const double length = edge.Dot(edge);
  const double along = length > 0 ? std::clamp((point - from).Dot(edge) / length, 0.0, 1.0) : 0;
  const Vector gap = point - from - edge * along;
  return gap.Dot(gap);
}

double SquaredDistanceToBox(const Vector& p, const Box& box) {
  const Vector gap =
      p - Vector{std::clamp(p.x, box.low.x, box.high.x), std::clamp(p.y, box.low.y, box.high.y),
                 std::clamp(p.z, box.low.z, box.high.z)};
  return gap.Dot(gap);
}

}  // namespace

double SquaredDistance(const Vector& point, const Triangle& triangle) {
  const Vector normal = (triangle[1] - triangle[0]).Cross(triangle[2] - triangle[0]);
  constexpr double kInside = std::numeric_limits<double>::infinity();
  double nearest = kInside;
  for (size_t i = 0; i < 3; ++i) {
    const Vector& from = triangle[i];
    const Vector& to = triangle[(i + 1) % 3];
    if ((to - from).Cross(point - from).Dot(normal) <= 0)
      nearest = std::min(nearest, SquaredDistanceToEdge(point, from, to));
  }
  if (nearest != kInside) return nearest;
  const double height = (point - triangle[0]).Dot(normal);
  return height * height / normal.Dot(normal);
}

TriangleTree::TriangleTree(std::span<const Vector> points, std::span<const uint32_t> indices) {
  triangles_.reserve(indices.size() / 3);
  for (size_t i = 0; i < indices.size(); i += 3)
    triangles_.push_back({points[indices[i]], points[indices[i + 1]], points[indices[i + 2]]});
  boxes_.resize(triangles_.size() + 1);
  Build({1, 0, triangles_.size()});
}

void TriangleTree::Build(const Node& node) {
  Box box = Box::Around(triangles_[node.first]);
  for (size_t i = node.first; i < node.end; ++i) {
    for (const Vector& corner : triangles_[i]) box.Add(corner);
  }
  boxes_[node.number] = box;
  if (node.is_leaf()) return;
  const Vector size = box.high - box.low;
  const auto axis = size.x == box.LongestSide() ? &Vector::x
                    : size.y >= size.z          ? &Vector::y
                                                : &Vector::z;
  const auto place = [axis](const Triangle& t) { return t[0].*axis + t[1].*axis + t[2].*axis; };
  const std::array<Node, 2> halves = node.halves();
  Triangle* all = triangles_.data();
  // A stable order, so that the bytes cooked do not depend on the standard library.
  std::stable_sort(all + node.first, all + node.end,
                   [&](const Triangle& a, const Triangle& b) { return place(a) < place(b); });
  for (const Node& half : halves) Build(half);
}

const Triangle& TriangleTree::Nearest(const Vector& point, const Triangle& guess) const {
  Found found{&guess, SquaredDistance(point, guess)};
  Search({1, 0, triangles_.size()}, point, found);
  return *found.triangle;
}

void TriangleTree::Search(const Node& node, const Vector& point, Found& found) const {
  if (node.is_leaf()) {
    for (size_t i = node.first; i < node.end; ++i) {
      const double squared = SquaredDistance(point, triangles_[i]);
      if (squared < found.squared_distance) found = {&triangles_[i], squared};
    }
    return;
  }
  const std::array<Node, 2> halves = node.halves();
  const std::array gaps = {SquaredDistanceToBox(point, boxes_[halves[0].number]),
                           SquaredDistanceToBox(point, boxes_[halves[1].number])};
  const size_t nearer = gaps[1] < gaps[0] ? 1 : 0;
  for (const size_t half : {nearer, 1 - nearer}) {
    if (gaps[half] < found.squared_distance) Search(halves[half], point, found);
  }
}

}  // namespace content
