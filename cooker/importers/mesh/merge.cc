#include "cooker/importers/mesh/merge.h"

#include <algorithm>

#include "cooker/importers/mesh/points.h"
#include "cooker/importers/mesh/surface_distance.h"

namespace content {
namespace {

void AppendStreams(const Streams& from, size_t added, size_t held, bool are_displacements,
                   Streams& to) {
  for (const Stream& stream : from) {
    if (FindStream(to, stream.semantic, stream.set) == nullptr)
      PutStream(to, {stream.semantic, stream.set, stream.components});
  }
  for (Stream& stream : to) {
    const auto other = std::find_if(from.begin(), from.end(), [&](const Stream& one) {
      return one.semantic == stream.semantic && one.set == stream.set;
    });
    const bool has_other = other != from.end();
    Stream both{stream.semantic, stream.set,
                std::max(stream.components, has_other ? other->components : uint8_t{0})};
    std::array<float, 4> neutral{};
    if (!are_displacements && stream.semantic == Semantic::kColor) neutral = {1, 1, 1, 1};
    if (!are_displacements && stream.semantic == Semantic::kTangent) neutral = {1, 0, 0, 1};
    for (size_t vertex = 0; vertex < held + added; ++vertex)
      both.values.insert(both.values.end(), neutral.begin(), neutral.begin() + both.components);
    for (size_t vertex = 0; vertex < stream.count(); ++vertex)
      std::copy_n(stream[vertex], stream.components, both[vertex]);
    for (size_t vertex = 0; has_other && vertex < added; ++vertex)
      std::copy_n((*other)[vertex], other->components, both[held + vertex]);
    stream = std::move(both);
  }
}

// For each level, how far its whole surface is from the finest's, and at least the last one's.
std::vector<float> MeasureLevels(const std::vector<LevelPiece>& pieces, size_t levels) {
  std::vector<Vector> points;
  std::vector<std::vector<uint32_t>> indices(levels);
  for (const auto& [level, submesh, primitive] : pieces) {
    for (const uint32_t index : primitive.indices) indices[level].push_back(points.size() + index);
    for (const Vector& point : PointsOf(primitive.positions())) points.push_back(point);
  }
  const double size = Box::Around(points).LongestSide();
  const std::optional<TriangleTree> finest =
      indices[0].empty() ? std::nullopt : std::optional(TriangleTree(points, indices[0]));
  std::vector<float> errors(levels);
  for (size_t level = 1; level < levels; ++level) {
    const double distance =
        !finest || indices[level].empty()
            ? 2 * size
            : BoundDistance(*finest, TriangleTree(points, indices[level]), 1e-4 * size);
    errors[level] = std::max(errors[level - 1], RoundedUp(distance));
  }
  return errors;
}

}  // namespace

std::vector<uint32_t> AppendVertices(const Primitive& from, Primitive& to) {
  const size_t held = to.vertex_count();
  AppendStreams(from.attributes, from.vertex_count(), held, false, to.attributes);
  for (size_t i = 0; i < to.targets.size(); ++i)
    AppendStreams(from.targets[i], from.vertex_count(), held, true, to.targets[i]);
  std::vector<uint32_t> indices = from.indices;
  for (uint32_t& index : indices) index += held;
  return indices;
}

LevelledMesh JoinLevels(std::vector<LevelPiece> pieces, size_t submeshes, size_t levels) {
  const std::vector<float> errors = MeasureLevels(pieces, levels);
  LevelledMesh mesh;
  for (size_t submesh = 0; submesh < submeshes; ++submesh) {
    std::vector<std::vector<uint32_t>> indices(levels);
    for (LevelPiece& piece : pieces) {
      if (piece.submesh != submesh) continue;
      const bool is_first = mesh.primitives.size() == submesh;
      if (is_first) mesh.primitives.push_back(std::move(piece.primitive));
      Primitive& joined = mesh.primitives.back();
      for (const uint32_t index :
           is_first ? joined.indices : AppendVertices(piece.primitive, joined))
        indices[piece.level].push_back(index);
    }
    std::vector<SimplerLevel>& chain = mesh.chains.emplace_back();
    for (size_t level = 0; level < levels; ++level) {
      if (indices[level].empty()) indices[level] = {0, 0, 0};
      if (level > 0) chain.push_back({std::move(indices[level]), errors[level]});
    }
    mesh.primitives.back().indices = std::move(indices[0]);
  }
  return mesh;
}

}  // namespace content
