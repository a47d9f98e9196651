#include "cooker/importers/mesh/points.h"

namespace content {

Box Box::Around(std::span<const Vector> points) {
  Box box{points[0], points[0]};
  for (const Vector& point : points) box.Add(point);
  return box;
}

std::vector<Vector> PointsOf(const Stream& stream) {
  std::vector<Vector> points(stream.count());
  for (size_t vertex = 0; vertex < points.size(); ++vertex)
    points[vertex] = stream.VectorAt(vertex);
  return points;
}

std::vector<const Stream*> MovesOf(const Primitive& primitive) {
  std::vector<const Stream*> moves;
  for (const Streams& target : primitive.targets) {
    for (const Stream& stream : target) {
      if (stream.semantic == Semantic::kPosition &&
          std::any_of(stream.values.begin(), stream.values.end(), [](float v) { return v != 0; }))
        moves.push_back(&stream);
    }
  }
  return moves;
}

bool IsSkinned(const Primitive& primitive) {
  return primitive.attributes.back().semantic == Semantic::kWeights;
}

std::vector<float> InUnitCube(std::span<const Vector> points, const Box& box) {
  const double scale = box.LongestSide() > 0 ? 1 / box.LongestSide() : 0;
  std::vector<float> floats(3 * points.size());
  for (size_t i = 0; i < points.size(); ++i) ((points[i] - box.low) * scale).Store(&floats[3 * i]);
  return floats;
}

}  // namespace content
