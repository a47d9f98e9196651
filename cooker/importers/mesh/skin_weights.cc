#include "cooker/importers/mesh/skin_weights.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/text.h"

namespace content {
namespace {

constexpr uint8_t kSetSize = 4;

Stream Widened(const Stream& from, uint8_t set) {
  Stream to{from.semantic, set, kSetSize, std::vector<float>(from.count() * kSetSize)};
  for (size_t vertex = 0; vertex < from.count(); ++vertex)
    std::copy_n(from[vertex], from.components, to[vertex]);
  return to;
}

// Lossy compression can give an idle slot a little weight, and so name its joint twice.
void MergeRepeats(const float* joints, float* weights) {
  for (size_t c = 1; c < kSetSize; ++c) {
    const size_t first = std::find(joints, joints + c, joints[c]) - joints;
    if (first < c && weights[c] > 0)
      weights[first] = std::min(std::max(weights[first], 0.0F) + std::exchange(weights[c], 0),
                                std::numeric_limits<float>::max());
  }
}

// Returns false if the vertex had no weight at all.
bool Normalise(size_t vertex, Streams& joints, Streams& weights) {
  double sum = 0;
  for (size_t set = 0; set < weights.size(); ++set) {
    MergeRepeats(joints[set][vertex], weights[set][vertex]);
    for (size_t c = 0; c < kSetSize; ++c) {
      float& weight = weights[set][vertex][c];
      if (weight <= 0) weight = joints[set][vertex][c] = 0;
      sum += weight;
    }
  }
  if (sum == 0) {
    weights[0][vertex][0] = 1;
  } else if (std::abs(sum - 1) > 1e-7) {
    for (Stream& set : weights) {
      for (size_t c = 0; c < kSetSize; ++c)
        set[vertex][c] = static_cast<float>(set[vertex][c] / sum);
    }
  }
  return sum != 0;
}

}  // namespace

absl::Status CompleteSkinWeights(std::string_view label, Primitive& primitive,
                                 Diagnostics& warnings) {
  const auto warn = [&](std::string_view message) {
    warnings.push_back({.severity = Severity::kWarning,
                        .code = "invalid-weights",
                        .message = Cat(label, message)});
  };
  Streams joints;
  Streams weights;
  for (const Stream& stream : primitive.attributes) {
    const Stream* partner = FindStream(primitive.attributes, Semantic::kWeights, stream.set);
    if (stream.semantic != Semantic::kJoints || partner == nullptr) continue;
    joints.push_back(Widened(stream, joints.size()));
    weights.push_back(Widened(*partner, weights.size()));
  }
  if (std::erase_if(primitive.attributes, [](const Stream& s) {
        return s.semantic >= Semantic::kJoints;
      }) != 2 * joints.size())
    warn(
        " has joints without weights or weights without joints, which were left out; export the "
        "skin again");
  if (joints.empty()) return absl::OkStatus();

  size_t unweighted = 0;
  for (size_t vertex = 0; vertex < primitive.vertex_count(); ++vertex)
    unweighted += Normalise(vertex, joints, weights) ? 0 : 1;
  if (unweighted > 0)
    warn(Cat(" has no skin weight on ", unweighted,
             " of its vertices, which now follow the first joint; paint their weights"));

  for (size_t set = 0; set < joints.size(); ++set) {
    for (const float joint : joints[set].values) {
      if (joint < 0 || joint > UINT16_MAX || joint != std::floor(joint))
        return ContentError(
            "joint-out-of-range",
            Cat(label, " uses joint ", joint,
                ", which is no whole number from 0 to 65535; export the skin again"));
    }
    PutStream(primitive.attributes, std::move(joints[set]));
    PutStream(primitive.attributes, std::move(weights[set]));
  }
  return absl::OkStatus();
}

}  // namespace content
