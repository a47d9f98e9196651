#include "cooker/importers/testing/mesh_audit.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <limits>
#include <random>
#include <set>

#include "base/archive.h"
#include "base/text.h"
#include "format/mesh_payloads.h"

namespace content {
namespace {

using Vec = glm::dvec3;
using Corners = std::array<Vec, 3>;

// For one level in one direction: how many pairs of a point and a triangle are tried at most.
constexpr size_t kMostPairs = 2'000'000;

Vec VecAt(const float* values) { return {values[0], values[1], values[2]}; }

std::vector<Corners> TrianglesOf(const std::vector<float>& positions,
                                 const std::vector<uint32_t>& indices) {
  std::vector<Corners> triangles(indices.size() / 3);
  for (size_t i = 0; i < indices.size(); ++i)
    triangles[i / 3][i % 3] = VecAt(&positions[3 * size_t{indices[i]}]);
  return triangles;
}

// The least of the distances from the edges, and from the foot on the plane if that is inside.
double DistanceTo(const Vec& point, const Corners& t) {
  double least = std::numeric_limits<double>::infinity();
  for (size_t i = 0; i < 3; ++i) {
    const Vec edge = t[(i + 1) % 3] - t[i];
    const double share = glm::dot(point - t[i], edge) / glm::dot(edge, edge);
    least =
        std::min(least, glm::distance(point, t[i] + edge * (share > 0 ? std::min(share, 1.0) : 0)));
  }
  const Vec a = t[1] - t[0];
  const Vec b = t[2] - t[0];
  const Vec normal = glm::cross(a, b);
  const double u = glm::dot(glm::cross(point - t[0], b), normal) / glm::dot(normal, normal);
  const double v = glm::dot(glm::cross(a, point - t[0]), normal) / glm::dot(normal, normal);
  return u >= 0 && v >= 0 && u + v <= 1
             ? std::min(least, glm::distance(point, t[0] + a * u + b * v))
             : least;
}

// The greatest distance from `to` of points on `from`: corners, and points of edges and of faces.
double SampledDistance(const std::vector<Corners>& from, const std::vector<Corners>& to) {
  std::vector<double> reaches;
  reaches.reserve(to.size());
  for (const Corners& t : to)
    reaches.push_back(std::max(glm::distance(t[0], t[1]), glm::distance(t[0], t[2])));
  std::mt19937 random(1);
  double greatest = 0;
  const size_t samples = std::min(24 * from.size(), kMostPairs / to.size() + 100);
  for (size_t sample = 0; sample < samples; ++sample) {
    const Corners& triangle = from[random() % from.size()];
    Vec shares(0);
    for (size_t i = 0, first = random(); i <= sample % 3; ++i)
      shares[(first + i) % 3] = 1 + random() % 1000;
    const Vec point = (triangle[0] * shares.x + triangle[1] * shares.y + triangle[2] * shares.z) /
                      (shares.x + shares.y + shares.z);
    double least = std::numeric_limits<double>::infinity();
    for (size_t i = 0; i < to.size() && least > greatest; ++i) {
      const Vec gap = point - to[i][0];
      if (glm::dot(gap, gap) < (least + reaches[i]) * (least + reaches[i]))
        least = std::min(least, DistanceTo(point, to[i]));
    }
    greatest = std::max(greatest, least);
  }
  return greatest;
}

// Each from its lowest index on, in order.
std::vector<std::array<uint32_t, 3>> SortedTriangles(const std::vector<uint32_t>& v) {
  std::vector<std::array<uint32_t, 3>> sorted;
  for (size_t i = 0; i < v.size(); i += 3)
    sorted.push_back(
        std::min({std::array{v[i], v[i + 1], v[i + 2]}, std::array{v[i + 1], v[i + 2], v[i]},
                  std::array{v[i + 2], v[i], v[i + 1]}}));
  std::sort(sorted.begin(), sorted.end());
  return sorted;
}

struct Loaded {
  std::vector<float> Read(const VertexBuffer& buffer, Semantic semantic, uint8_t set = 0) const {
    return ReadAttribute(submesh, buffer, semantic, set, payloads).value();
  }
  std::vector<uint32_t> Indices(size_t level) const {
    return ReadIndices(submesh, level, payloads).value();
  }

  const Submesh& submesh;
  std::span<const Bytes> payloads;
};

class SubmeshAudit {
 public:
  SubmeshAudit(std::string name, const Loaded& plain, const Loaded& detailed, MeshAudit& audit)
      : name_(std::move(name)),
        plain_(plain),
        detailed_(detailed),
        submesh_(detailed.submesh),
        audit_(audit),
        positions_(detailed.Read(submesh_.vertices, Semantic::kPosition)) {}

  void Run() {
    if (!Expect(plain_.Indices(0) == detailed_.Indices(0), "has other indices")) return;
    CheckBuffer(plain_.submesh.vertices, submesh_.vertices);
    for (size_t i = 0; i < submesh_.targets.size(); ++i)
      CheckBuffer(plain_.submesh.targets.at(i), submesh_.targets[i]);
    for (size_t at = 0; at < positions_.size(); ++at)
      Expect(positions_[at] >= submesh_.bounds.min[at % 3] &&
                 positions_[at] <= submesh_.bounds.max[at % 3],
             "leaves its bounds");
    CheckWeights();
    const std::vector<std::vector<float>> poses = Poses();
    for (size_t level = 1; level <= submesh_.lods.size(); ++level) CheckLevel(level, poses);
    if (submesh_.meshlets) CheckMeshlets(poses);
  }

 private:
  bool Expect(bool holds, std::string_view fault) {
    if (!holds && reported_.emplace(fault).second) audit_.faults.push_back(Cat(name_, " ", fault));
    return holds;
  }

  // At rest, and then with each morph target.
  std::vector<std::vector<float>> Poses() const {
    std::vector<std::vector<float>> poses = {positions_};
    for (const VertexBuffer& target : submesh_.targets) {
      std::vector<float> pose = detailed_.Read(target, Semantic::kPosition);
      for (size_t at = 0; at < pose.size(); ++at) pose[at] += positions_[at];
      if (!pose.empty()) poses.push_back(std::move(pose));
    }
    return poses;
  }

  void CheckBuffer(const VertexBuffer& plain, const VertexBuffer& buffer) {
    audit_.plain_vertex_bytes += size_t{plain.stride} * submesh_.vertex_count;
    audit_.vertex_bytes += size_t{buffer.stride} * submesh_.vertex_count;
    for (const VertexAttribute& original : plain.attributes) {
      const std::vector<float> exact = plain_.Read(plain, original.semantic, original.set);
      const std::vector<float> read = detailed_.Read(buffer, original.semantic, original.set);
      if (!Expect(read.size() == exact.size(), "lost an attribute")) continue;
      const VertexAttribute& attribute = *buffer.Find(original.semantic, original.set);
      Expect(attribute.offset % 4 == 0 && buffer.stride % 4 == 0, "is not aligned");
      audit_.quantised_attributes += attribute.quantisation ? 1 : 0;
      const double stated = attribute.quantisation ? attribute.quantisation->error : 0;
      for (size_t first = 0; first < read.size(); first += attribute.components) {
        double squared = 0;
        for (size_t at = first; at < first + attribute.components; ++at)
          squared += std::pow(double{read[at]} - exact[at], 2);
        Expect(std::sqrt(squared) <= stated, "has an attribute past its error");
      }
    }
  }

  void CheckWeights() {
    std::vector<double> sums;
    for (const VertexAttribute& attribute : submesh_.vertices.attributes) {
      if (attribute.semantic != Semantic::kWeights) continue;
      const std::vector<float> weights =
          detailed_.Read(submesh_.vertices, Semantic::kWeights, attribute.set);
      sums.resize(submesh_.vertex_count);
      for (size_t at = 0; at < weights.size(); ++at) sums[at / 4] += weights[at];
    }
    for (const double sum : sums)
      Expect(std::abs(sum - 1) < 2e-7, "has weights that do not sum to one");
  }

  void CheckLevel(size_t level, const std::vector<std::vector<float>>& poses) {
    const double stated = submesh_.lods[level - 1].error;
    double measured = 0;
    double rounding = 0;  // Of the poses, which are floats.
    for (const std::vector<float>& pose : poses) {
      const std::vector<Corners> full = TrianglesOf(pose, detailed_.Indices(0));
      const std::vector<Corners> simple = TrianglesOf(pose, detailed_.Indices(level));
      measured = std::max({measured, SampledDistance(full, simple), SampledDistance(simple, full)});
      if (&pose == poses.data()) continue;
      for (const float value : pose) rounding = std::max(rounding, 3e-7 * std::abs(value));
    }
    Expect(measured <= stated + rounding,
           Cat("has a level ", measured, " out, that states ", stated));
    ++audit_.levels;
    if (stated >
        1e-3 * glm::distance(VecAt(submesh_.bounds.min.data()), VecAt(submesh_.bounds.max.data())))
      audit_.level_ratios.push_back(measured / stated);
  }

  void CheckMeshlets(const std::vector<std::vector<float>>& poses) {
    const std::vector<MeshletTriangles> meshlets =
        ReadMeshlets(submesh_, detailed_.payloads).value();
    std::vector<uint32_t> all;
    for (const auto& [meshlet, indices] : meshlets) {
      all.insert(all.end(), indices.begin(), indices.end());
      for (const std::vector<float>& pose : poses)
        CheckCulling(meshlet, TrianglesOf(pose, indices));
    }
    audit_.meshlets += meshlets.size();
    Expect(SortedTriangles(all) == SortedTriangles(detailed_.Indices(0)),
           "has meshlets with other triangles");
    Expect(!submesh_.meshlets->cullable || submesh_.vertices.Find(Semantic::kJoints) == nullptr,
           "culls a skin");
  }

  // Each triangle is viewed from just in front of its plane, as far behind the cone as that allows,
  // and from anywhere.
  void CheckCulling(const Meshlet& meshlet, const std::vector<Corners>& triangles) {
    const Vec centre = VecAt(meshlet.centre.data());
    const Vec axis = VecAt(meshlet.cone_axis.data());
    for (const Corners& t : triangles) {
      for (const Vec& corner : t)
        Expect(glm::distance(corner, centre) <= meshlet.radius,
               "has a meshlet that leaves its sphere");
      const Vec cross = glm::cross(t[1] - t[0], t[2] - t[0]);
      if (cross == Vec(0)) continue;
      const Vec normal = glm::normalize(cross);
      const Vec along = normal * glm::dot(normal, axis) - axis;
      const auto any = [&] { return static_cast<double>(random_() % 2001) / 1000 - 1; };
      for (const double radii : {2.0, 30.0, 1e4}) {
        for (const Vec& way : {along + normal * 1e-6, Vec{any(), any(), any()}}) {
          const Vec eye = t[0] + way * (radii * meshlet.radius);
          const bool culled = glm::dot(centre - eye, axis) >
                              meshlet.cone_cutoff * glm::distance(centre, eye) + meshlet.radius;
          Expect(!culled || glm::dot(eye - t[0], normal) <= 0,
                 "has a cone that culls a front face");
          ++audit_.views;
          audit_.culled_views += culled ? 1 : 0;
        }
      }
    }
  }

  std::string name_;
  Loaded plain_;
  Loaded detailed_;
  const Submesh& submesh_;
  MeshAudit& audit_;
  std::vector<float> positions_;
  std::set<std::string> reported_;
  std::minstd_rand random_;
};

}  // namespace

void MeshAudit::Add(const Imported& plain, const Imported& detailed) {
  std::set<std::string> seen;  // Meshes share submeshes.
  for (const std::string& name : plain.Names(".mesh")) {
    const Mesh before = plain.MeshNamed(name);
    const Mesh after = detailed.MeshNamed(name);
    for (size_t i = 0; i < before.submeshes.size(); ++i) {
      const Submesh& submesh = after.submeshes.at(i);
      const std::vector<RowId>& rows = after.references.rows;
      if (!seen.insert(Serialize(rows[submesh.vertices.row], rows[submesh.index_row],
                                 submesh.vertices.attributes))
               .second)
        continue;
      SubmeshAudit(Cat(name, " submesh ", i), {before.submeshes[i], plain.PayloadsOf(before)},
                   {submesh, detailed.PayloadsOf(after)}, *this)
          .Run();
    }
  }
}

}  // namespace content
