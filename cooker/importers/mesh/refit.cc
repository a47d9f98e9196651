#include "cooker/importers/mesh/refit.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "glm/gtc/type_ptr.hpp"

namespace content {
namespace {

// `size` is that of what they move.
bool AreClose(const glm::dmat4& a, const glm::dmat4& b, double share, double size) {
  const double scale = glm::length(a[0]);
  for (int column = 0; column < 4; ++column) {
    if (!(glm::length(a[column] - b[column]) <= share * (column < 3 ? scale : size))) return false;
  }
  return true;
}

void Move(const glm::dmat4& matrix, bool is_displacement, Stream& stream) {
  if (stream.semantic > Semantic::kTangent) return;
  const glm::dmat3 linear(matrix);
  const glm::dmat3 turn = linear / std::cbrt(std::abs(glm::determinant(linear)));
  const glm::dmat3 change = stream.semantic == Semantic::kPosition ? linear
                            : stream.semantic == Semantic::kTangent
                                ? turn
                                : glm::transpose(glm::inverse(turn));
  const bool mirrors = glm::determinant(linear) < 0;
  for (size_t vertex = 0; vertex < stream.count(); ++vertex) {
    float* value = stream[vertex];
    const glm::dvec3 product = change * glm::dvec3(glm::make_vec3(value));
    Vector moved{product.x, product.y, product.z};
    if (!is_displacement)
      moved = stream.semantic == Semantic::kPosition
                  ? moved + Vector{matrix[3].x, matrix[3].y, matrix[3].z}
                  : moved.Unit();
    moved.Store(value);
    if (mirrors && stream.components == 4) value[3] = -value[3];
  }
}

}  // namespace

void Refit::SetMatrix(const glm::dmat4& change) {
  constexpr double kLargest = 1e12;
  const double determinant = glm::determinant(change);
  if (std::isnormal(determinant) && AreClose(glm::dmat4(1), change, kLargest, 1) &&
      !AreClose(change, glm::dmat4(1), 1e-6, 1))
    matrix = change;
}

void Refit::Apply(Primitive& primitive) const {
  for (Stream& stream : primitive.attributes) {
    if (matrix) Move(*matrix, false, stream);
    if (stream.semantic != Semantic::kJoints || joints.empty()) continue;
    const Stream& weights = *FindStream(primitive.attributes, Semantic::kWeights, stream.set);
    for (size_t at = 0; at < stream.values.size(); ++at) {
      const auto joint = static_cast<size_t>(stream.values[at]);
      stream.values[at] =
          weights.values[at] > 0 && joint < joints.size() ? static_cast<float>(joints[joint]) : 0;
    }
  }
  if (!matrix) return;
  for (Streams& target : primitive.targets) {
    for (Stream& stream : target) Move(*matrix, true, stream);
  }
  if (glm::determinant(*matrix) > 0 || primitive.topology != Topology::kTriangles) return;
  for (size_t first = 0; first < primitive.indices.size(); first += 3)
    std::swap(primitive.indices[first + 1], primitive.indices[first + 2]);
}

std::set<uint32_t> JointsUsedBy(const SourceModel& model, const SourceMesh& mesh) {
  std::set<uint32_t> used;
  for (const SourcePrimitive& primitive : mesh.primitives) {
    Primitive own(model.geometries[primitive.geometry]);
    for (const Stream& joints : own.attributes) {
      const Stream* weights = FindStream(own.attributes, Semantic::kWeights, joints.set);
      if (joints.semantic != Semantic::kJoints || weights == nullptr) continue;
      for (size_t vertex = 0; vertex < joints.count(); ++vertex) {
        for (size_t c = 0; c < std::min(joints.components, weights->components); ++c) {
          const float joint = joints[vertex][c];
          if ((*weights)[vertex][c] > 0 && joint >= 0 && joint <= UINT16_MAX)
            used.insert(static_cast<uint32_t>(joint));
        }
      }
    }
  }
  return used;
}

std::optional<Refit> FitToSkin(const SourceSkin& from, const std::set<uint32_t>& used,
                               const SourceSkin& to) {
  constexpr double kShare = 1e-3;
  const auto matrix_of = [](const std::array<float, 16>& bind) {
    return glm::dmat4(glm::make_mat4(bind.data()));
  };
  std::map<uint32_t, uint32_t> positions;
  double size = 0;
  for (uint32_t joint = 0; joint < to.joints.size(); ++joint) {
    positions.emplace(to.joints[joint], joint);
    size = std::max(size, glm::length(glm::inverse(matrix_of(to.inverse_binds[joint]))[3] -
                                      glm::dvec4(0, 0, 0, 1)));
  }
  Refit refit{.joints = std::vector<uint32_t>(from.joints.size())};
  std::optional<glm::dmat4> change;
  for (const uint32_t joint : used) {
    if (joint >= from.joints.size() || !positions.contains(from.joints[joint])) return std::nullopt;
    const uint32_t other = refit.joints[joint] = positions[from.joints[joint]];
    const glm::dmat4 own =
        glm::inverse(matrix_of(to.inverse_binds[other])) * matrix_of(from.inverse_binds[joint]);
    if (!change) change = own;
    if (!AreClose(*change, own, kShare, size + kShare)) return std::nullopt;
  }
  if (change) refit.SetMatrix(*change);
  return refit;
}

}  // namespace content
