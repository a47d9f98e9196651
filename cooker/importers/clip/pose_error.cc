#include "cooker/importers/clip/pose_error.h"

#include <algorithm>
#include <cmath>

#include "glm/gtc/type_ptr.hpp"

namespace content {
namespace {

constexpr double kShell = 0.03;
// So that a door or a sword is within ten times the error.
constexpr double kShareOfRadius = 0.1;
constexpr double kLeastScale = 1e-6;
constexpr size_t kMostMatrices = 400'000;
constexpr size_t kFewestTimes = 8;

double LargestOf(const float* scale) {
  return std::max({std::abs(scale[0]), std::abs(scale[1]), std::abs(scale[2])});
}

double LengthOf(const float* vector) { return glm::length(glm::dvec3(glm::make_vec3(vector))); }

}  // namespace

PoseError::PoseError(const NodeTree& tree, std::span<const Track> tracks) : tracks_(tracks) {
  ListNodes(tree);
  FindLeverage();
}

void PoseError::ListNodes(const NodeTree& tree) {
  std::vector<bool> is_moved(tree.parents.size());
  std::vector<bool> is_above(tree.parents.size());
  for (const Track& track : tracks_) {
    is_moved[track.node] = true;
    for (int64_t at = track.node; at >= 0 && !is_above[at]; at = tree.parents[at])
      is_above[at] = true;
  }
  positions_.assign(tree.parents.size(), -1);
  for (const uint32_t node : tree.TopDown()) {
    const int32_t parent = tree.parents[node];
    if (parent >= 0 && is_moved[parent]) is_moved[node] = true;
    if (!is_moved[node] && !is_above[node]) continue;
    const Transform& rest = tree.rest[node];
    positions_[node] = static_cast<int32_t>(nodes_.size());
    nodes_.push_back({.parent = parent < 0 ? -1 : positions_[parent],
                      .rest = rest,
                      .offset = LengthOf(rest.translation.data()),
                      .scale = LargestOf(rest.scale.data()),
                      .shell = tree.radii[node] * kShareOfRadius});
  }
}

void PoseError::FindLeverage() {
  for (const Track& track : tracks_) {
    if (track.property == AnimatedProperty::kWeights) continue;
    Node& node = nodes_[positions_[track.node]];
    node.varying += track.Varies(kLeastScale * 10) ? 1 : 0;
    if (track.property == AnimatedProperty::kRotation) continue;
    for (const float time : track.times) {
      std::array<float, 3> value;
      track.At(time, value.data());
      if (track.property == AnimatedProperty::kScale)
        node.scale = std::max(node.scale, LargestOf(value.data()));
      if (track.property == AnimatedProperty::kTranslation)
        node.offset = std::max(node.offset, LengthOf(value.data()));
    }
  }
  for (Node& node : nodes_) {
    node.model_scale =
        std::max(node.scale * (node.parent < 0 ? 1 : nodes_[node.parent].model_scale), kLeastScale);
    // The points are at least that far away both in its own space and in the model's.
    node.reach = node.shell = std::max({node.shell, kShell, kShell / node.model_scale});
    node.sharers = node.varying + (node.parent < 0 ? 0 : nodes_[node.parent].sharers);
  }
  for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
    if (node->parent < 0) continue;
    Node& parent = nodes_[node->parent];
    parent.reach = std::max(parent.reach, node->offset + node->scale * node->reach);
    parent.sharers = std::max(parent.sharers, node->sharers);
  }
}

Leverage PoseError::LeverageOf(const Track& track) const {
  if (track.property == AnimatedProperty::kWeights) return {};
  const Node& node = nodes_[positions_[track.node]];
  const double above = node.parent < 0 ? 1 : nodes_[node.parent].model_scale;
  return {track.property == AnimatedProperty::kTranslation ? above
          : track.property == AnimatedProperty::kScale     ? above * node.reach
                                                           : node.model_scale * node.reach,
          std::max(node.sharers, 1.0)};
}

void PoseError::Place(std::span<const Transform> pose, glm::dmat4* matrices) const {
  for (size_t i = 0; i < nodes_.size(); ++i)
    matrices[i] =
        nodes_[i].parent < 0 ? ToMatrix(pose[i]) : matrices[nodes_[i].parent] * ToMatrix(pose[i]);
}

void PoseError::SetTimes(const std::vector<float>& times) {
  const size_t count =
      std::min(times.size(), std::max(kMostMatrices / nodes_.size(), kFewestTimes));
  std::vector<Transform> pose;
  pose.reserve(nodes_.size());
  for (const Node& node : nodes_) pose.push_back(node.rest);
  times_.resize(count);
  expected_.resize(count * nodes_.size());
  for (size_t i = 0; i < count; ++i) {
    times_[i] = times[i * times.size() / count];
    for (const Track& track : tracks_) track.Apply(times_[i], pose[positions_[track.node]]);
    Place(pose, &expected_[i * nodes_.size()]);
  }
}

std::vector<double> PoseError::Measure(const ClipView& clip) const {
  std::vector<int32_t> targets;
  for (const Track& track : tracks_) targets.push_back(positions_[track.node]);
  std::vector<Transform> pose;
  pose.reserve(nodes_.size());
  for (const Node& node : nodes_) pose.push_back(node.rest);
  std::vector<glm::dmat4> matrices(nodes_.size());
  std::vector<double> squares(nodes_.size());
  const glm::dmat4* expected = expected_.data();
  for (const float time : times_) {
    clip.Sample(time, targets, pose);
    Place(pose, matrices.data());
    for (size_t i = 0; i < nodes_.size(); ++i) {
      const glm::dmat4 difference = matrices[i] - *expected++;
      for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec4 moved = difference[3] + difference[axis] * nodes_[i].shell;
        const double square = glm::dot(moved, moved);
        squares[i] = std::isnan(square) ? INFINITY : std::max(squares[i], square);
      }
    }
  }
  for (size_t i = nodes_.size(); i-- > 0;) {
    if (const int32_t parent = nodes_[i].parent; parent >= 0)
      squares[parent] = std::max(squares[parent], squares[i]);
  }
  std::vector<double> errors;
  errors.reserve(targets.size());
  for (const int32_t target : targets) errors.push_back(std::sqrt(squares[target]));
  return errors;
}

}  // namespace content
