// Finds the nearest of many triangles to a point.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_TRIANGLE_TREE_H_
#define CONTENT_COOKER_IMPORTERS_MESH_TRIANGLE_TREE_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "cooker/importers/mesh/points.h"
#include "cooker/importers/mesh/vector.h"

namespace content {

using Triangle = std::array<Vector, 3>;

// A triangle with no area counts as its edges.
double SquaredDistance(const Vector& point, const Triangle& triangle);

class TriangleTree {
 public:
  // There must be a triangle.
  TriangleTree(std::span<const Vector> points, std::span<const uint32_t> indices);

  const std::vector<Triangle>& triangles() const { return triangles_; }

  // `guess` is any of triangles(). The nearer it is, the shorter the search.
  const Triangle& Nearest(const Vector& point, const Triangle& guess) const;

 private:
  // A range of triangles. Node n's halves are nodes 2n and 2n + 1.
  struct Node {
    size_t number;
    size_t first;
    size_t end;

    bool is_leaf() const { return end - first <= 4; }
    std::array<Node, 2> halves() const {
      const size_t middle = (first + end) / 2;
      return {{{2 * number, first, middle}, {2 * number + 1, middle, end}}};
    }
  };
  struct Found {
    const Triangle* triangle;
    double squared_distance;
  };

  void Build(const Node& node);
  void Search(const Node& node, const Vector& point, Found& found) const;

  std::vector<Triangle> triangles_;
  std::vector<Box> boxes_;  // By the node's number.
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_TRIANGLE_TREE_H_
