#include "cooker/importers/mesh/lods.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <utility>

#include "cooker/importers/mesh/points.h"
#include "cooker/importers/mesh/surface_distance.h"

namespace content {
namespace {

// A level with more of the last one's triangles than this is not worth its bytes.
constexpr double kMostKept = 0.8;
// These are shares of the primitive's size.
constexpr float kMostEstimatedError = 0.1F;
constexpr double kNegligibleError = 1e-4;
constexpr double kRoundingError = 1e-9;

// For each primitive, which of its vertices lie where another has one.
std::vector<std::vector<bool>> FindJunctions(std::span<const Primitive> primitives) {
  Stream all;
  for (const Primitive& primitive : primitives) {
    for (const float value : primitive.positions().values) all.values.push_back(value + 0.0F);
  }
  const std::vector<uint32_t> places = NumberEqualVertices(std::array<const Stream*, 1>{&all});
  std::vector<const Primitive*> owners(places.size());
  std::vector<bool> shared(places.size());
  const uint32_t* place = places.data();
  for (const Primitive& primitive : primitives) {
    for (const uint32_t* end = place + primitive.vertex_count(); place < end; ++place) {
      if (primitive.topology != Topology::kTriangles) continue;
      const Primitive* last = std::exchange(owners[*place], &primitive);
      if (last != nullptr && last != &primitive) shared[*place] = true;
    }
  }
  std::vector<std::vector<bool>> junctions;
  place = places.data();
  for (const Primitive& primitive : primitives) {
    for (auto&& is_junction : junctions.emplace_back(primitive.vertex_count()))
      is_junction = shared[*place++];
  }
  return junctions;
}

// A straight limb needs no rings at rest, but cannot bend without those at its joints.
void PinBends(const Primitive& primitive, std::vector<bool>& pinned) {
  const Streams& streams = primitive.attributes;
  const size_t sets = streams.back().set + 1;
  // Each vertex's greatest weight, and its joint.
  std::vector<std::pair<float, float>> heaviest(pinned.size());
  for (size_t i = streams.size() - sets; i < streams.size(); ++i) {
    for (size_t at = 0; at < streams[i].values.size(); ++at)
      heaviest[at / 4] =
          std::max(heaviest[at / 4], {streams[i].values[at], streams[i - sets].values[at]});
  }
  for (size_t first = 0; first < primitive.indices.size(); first += 3) {
    const uint32_t* v = &primitive.indices[first];
    if (heaviest[v[0]].second != heaviest[v[1]].second ||
        heaviest[v[1]].second != heaviest[v[2]].second)
      pinned[v[0]] = pinned[v[1]] = pinned[v[2]] = true;
  }
}

void Displace(const Stream& move, double weight, std::vector<Vector>& points) {
  for (size_t vertex = 0; vertex < points.size(); ++vertex)
    points[vertex] = points[vertex] + move.VectorAt(vertex) * weight;
}

// What the simplifier sees: the mean of the poses, so that a part that is flat only at rest keeps
// its detail. It never moves a vertex that has unused twins, which is how one is pinned.
std::vector<float> ShapeToSimplify(const Primitive& primitive, const std::vector<bool>& pinned) {
  std::vector<Vector> points = PointsOf(primitive.positions());
  const std::vector<const Stream*> moves = MovesOf(primitive);
  for (const Stream* move : moves)
    Displace(*move, 1.0 / static_cast<double>(moves.size() + 1), points);
  for (size_t vertex = 0; vertex < pinned.size(); ++vertex) {
    if (pinned[vertex]) points.insert(points.end(), 2, Vector(points[vertex]));
  }
  return InUnitCube(points, Box::Around(points));
}

std::vector<SimplerLevel> Simplify(const Primitive& primitive, const std::vector<bool>& pinned,
                                   bool keep_borders, size_t most) {
  const std::vector<float> shape = ShapeToSimplify(primitive, pinned);
  const std::vector<uint32_t>& full = primitive.indices;
  std::vector<SimplerLevel> levels;
  for (size_t last = full.size(); levels.size() < most;) {
    std::vector<uint32_t> indices(full.size());
    const size_t count = meshopt_simplify(
        indices.data(), full.data(), full.size(), shape.data(), shape.size() / 3, 3 * sizeof(float),
        last / 6 * 3, kMostEstimatedError, keep_borders ? meshopt_SimplifyLockBorder : 0, nullptr);
    if (count == 0 || static_cast<double>(count) > kMostKept * static_cast<double>(last)) break;
    levels.push_back({std::vector<uint32_t>(count)});
    meshopt_optimizeVertexCache(levels.back().indices.data(), indices.data(), count,
                                primitive.vertex_count());
    last = count;
  }
  return levels;
}

// Raises each level's error to what it is in this pose, and to that of the level before.
void MeasurePose(const std::vector<Vector>& points, const std::vector<uint32_t>& indices,
                 std::vector<SimplerLevel>& levels) {
  const double size = Box::Around(points).LongestSide();
  const TriangleTree full(points, indices);
  float before = 0;
  for (SimplerLevel& level : levels) {
    level.error = std::max(level.error, before);
    const double distance = BoundDistance(full, TriangleTree(points, level.indices),
                                          std::max<double>(level.error, kNegligibleError * size));
    before = level.error = std::max(level.error, RoundedUp(distance + kRoundingError * size));
  }
}

void MeasureErrors(const Primitive& primitive, std::vector<SimplerLevel>& levels) {
  const std::vector<Vector> rest = PointsOf(primitive.positions());
  MeasurePose(rest, primitive.indices, levels);
  for (const Stream* move : MovesOf(primitive)) {
    std::vector<Vector> points = rest;
    Displace(*move, 1, points);
    MeasurePose(points, primitive.indices, levels);
  }
}

// For each vertex that is left, those that it stands for.
std::vector<std::vector<uint32_t>> WeldCreases(Primitive& primitive) {
  const auto is_shading = [](const Stream& stream) {
    return stream.semantic == Semantic::kNormal || stream.semantic == Semantic::kTangent;
  };
  std::erase_if(primitive.attributes, is_shading);
  for (Streams& target : primitive.targets) std::erase_if(target, is_shading);
  const std::vector<Stream*> streams = primitive.AllStreams();
  const std::vector<uint32_t> numbers = NumberEqualVertices(streams);
  primitive.Renumber(numbers);
  std::vector<std::vector<uint32_t>> twins(primitive.vertex_count());
  for (uint32_t vertex = 0; vertex < numbers.size(); ++vertex)
    twins[numbers[vertex]].push_back(vertex);
  return twins;
}

void RestoreCreases(const Primitive& primitive, const std::vector<std::vector<uint32_t>>& twins,
                    std::vector<uint32_t>& indices) {
  const Stream& normals = primitive.attributes[1];
  for (size_t first = 0; first < indices.size(); first += 3) {
    const auto point = [&](size_t corner) {
      return primitive.positions().VectorAt(twins[indices[first + corner]][0]);
    };
    const Vector face = (point(1) - point(0)).Cross(point(2) - point(0));
    for (uint32_t& index : std::span(&indices[first], 3))
      index =
          *std::max_element(twins[index].begin(), twins[index].end(), [&](uint32_t a, uint32_t b) {
            return normals.VectorAt(a).Dot(face) < normals.VectorAt(b).Dot(face);
          });
  }
  meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(),
                              primitive.vertex_count());
}

}  // namespace

std::vector<std::vector<SimplerLevel>> MakeLods(std::span<const Primitive> primitives,
                                                size_t most) {
  std::vector<std::vector<SimplerLevel>> chains(primitives.size());
  if (most == 0 || primitives.empty()) return chains;
  std::vector<std::vector<bool>> pinned = FindJunctions(primitives);
  for (size_t i = 0; i < primitives.size(); ++i) {
    const Primitive& primitive = primitives[i];
    if (primitive.topology != Topology::kTriangles) continue;
    if (IsSkinned(primitive)) PinBends(primitive, pinned[i]);
    // A border may lie along another submesh without sharing a vertex with it, and a morph target
    // may turn a seam into two borders.
    const bool keep_borders = primitives.size() > 1 || !MovesOf(primitive).empty();
    chains[i] = Simplify(primitive, pinned[i], keep_borders, most);
    if (!chains[i].empty()) MeasureErrors(primitive, chains[i]);
  }
  return chains;
}

std::vector<std::vector<SimplerLevel>> MakeLodsAcrossCreases(std::span<const Primitive> primitives,
                                                             size_t most) {
  if (most == 0) return MakeLods(primitives, most);
  std::vector<Primitive> welded(primitives.begin(), primitives.end());
  std::vector<std::vector<std::vector<uint32_t>>> twins;
  twins.reserve(welded.size());
  for (Primitive& primitive : welded) twins.push_back(WeldCreases(primitive));
  std::vector<std::vector<SimplerLevel>> chains = MakeLods(welded, most);
  for (size_t i = 0; i < chains.size(); ++i) {
    for (SimplerLevel& level : chains[i]) RestoreCreases(primitives[i], twins[i], level.indices);
  }
  return chains;
}

}  // namespace content
