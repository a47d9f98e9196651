#include "format/pose.h"

#include <algorithm>
#include <cmath>

#include "format/clip_keys.h"

namespace content {
namespace {

Matrix MatrixOf(const Transform& transform) {
  const auto [x, y, z, w] = transform.rotation;
  const auto [sx, sy, sz] = transform.scale;
  const auto [tx, ty, tz] = transform.translation;
  return {sx * (1 - 2 * (y * y + z * z)),
          sx * 2 * (x * y + z * w),
          sx * 2 * (x * z - y * w),
          0,  //
          sy * 2 * (x * y - z * w),
          sy * (1 - 2 * (x * x + z * z)),
          sy * 2 * (y * z + x * w),
          0,  //
          sz * 2 * (x * z + y * w),
          sz * 2 * (y * z - x * w),
          sz * (1 - 2 * (x * x + y * y)),
          0,  //
          tx,
          ty,
          tz,
          1};
}

Matrix Product(const Matrix& a, const Matrix& b) {
  Matrix product;
  for (size_t column = 0; column < 16; column += 4) {
    for (size_t row = 0; row < 4; ++row)
      product[column + row] = a[row] * b[column] + a[4 + row] * b[column + 1] +
                              a[8 + row] * b[column + 2] + a[12 + row] * b[column + 3];
  }
  return product;
}

float* PartOf(Transform& transform, AnimatedProperty property) {
  return property == AnimatedProperty::kTranslation ? transform.translation.data()
         : property == AnimatedProperty::kRotation  ? transform.rotation.data()
                                                    : transform.scale.data();
}

// An instance's nodes follow the node that has the prototype.
int32_t FindNode(const Scene& scene, int32_t instance, Guid guid) {
  const std::vector<NodeDetails>& nodes = scene.details;
  for (int64_t i = std::max(instance, -1) + int64_t{1};
       i < std::ssize(nodes) && nodes[i].instance >= instance; ++i) {
    if (nodes[i].instance == instance && nodes[i].guid == guid) return static_cast<int32_t>(i);
  }
  return -1;
}

RootKey RootKeyAt(const std::vector<RootKey>& keys, float time) {
  const auto next = std::partition_point(keys.begin(), keys.end(),
                                         [&](const RootKey& key) { return key.time <= time; });
  if (next == keys.begin()) return keys.front();
  RootKey key = *(next - 1);
  if (next == keys.end()) return key;
  const float share = (time - key.time) / (next->time - key.time);
  for (size_t c = 0; c < 3; ++c)
    key.translation[c] += (next->translation[c] - key.translation[c]) * share;
  key.yaw += (next->yaw - key.yaw) * share;
  return key;
}

void AddTurned(const std::array<float, 3>& move, double yaw, double across, double up,
               std::array<float, 3>& sum) {
  const double cosine = std::cos(yaw) * across;
  const double sine = std::sin(yaw) * across;
  sum[0] += static_cast<float>(move[0] * cosine + move[2] * sine);
  sum[1] += static_cast<float>(move[1] * up);
  sum[2] += static_cast<float>(move[2] * cosine - move[0] * sine);
}

}  // namespace

float ClipView::Within(float time) const {
  const float duration = clip_->duration;
  if (!clip_->playback.loops || duration == 0) return std::isnan(time) ? 0 : time;
  if (!std::isfinite(time)) return 0;
  return static_cast<float>(time - std::floor(double{time} / duration) * duration);
}

size_t ClipView::Bind(const Scene& scene, int32_t instance, std::span<int32_t> targets) const {
  const std::vector<ClipChannel>& channels = clip_->channels;
  size_t found = 0;
  for (size_t i = 0; i < std::min(channels.size(), targets.size()); ++i) {
    const bool repeats = i > 0 && channels[i].node == channels[i - 1].node;
    targets[i] = repeats ? targets[i - 1] : FindNode(scene, instance, channels[i].node);
    found += targets[i] < 0 ? 0 : 1;
  }
  return found;
}

void ClipView::Sample(float time, std::span<const int32_t> targets,
                      std::span<Transform> pose) const {
  time = Within(time);
  const KeyPair frame =
      compressed_ != nullptr ? FindFrames(*compressed_, buffer_, time) : KeyPair{};
  for (size_t i = 0, count = std::min(clip_->channels.size(), targets.size()); i < count; ++i) {
    const ClipChannel& channel = clip_->channels[i];
    if (targets[i] < 0 || targets[i] >= std::ssize(pose) ||
        channel.property == AnimatedProperty::kWeights)
      continue;
    float* out = PartOf(pose[targets[i]], channel.property);
    if (compressed_ != nullptr) {
      SampleCodes(*compressed_, i, buffer_, time, frame, out);
    } else {
      SampleFloats(channel, buffer_, time, out);
    }
  }
}

bool ClipView::SampleWeights(size_t channel, float time, std::span<float> weights) const {
  if (channel >= clip_->channels.size()) return false;
  const ClipChannel& own = clip_->channels[channel];
  if (own.property != AnimatedProperty::kWeights || own.components != weights.size()) return false;
  time = Within(time);
  if (compressed_ != nullptr) {
    SampleCodes(*compressed_, channel, buffer_, time, FindFrames(*compressed_, buffer_, time),
                weights.data());
  } else {
    SampleFloats(own, buffer_, time, weights.data());
  }
  return true;
}

Transform ClipView::SampleRootMotion(float time) const {
  const std::vector<RootKey>& keys = clip_->playback.root_motion;
  if (keys.empty()) return {};
  const bool repeats = clip_->playback.loops && clip_->duration > 0 && std::isfinite(time);
  const double loops = repeats ? std::floor(double{time} / clip_->duration) : 0;
  const RootKey part = RootKeyAt(keys, Within(time));
  const double turn = keys.back().yaw;
  // Each whole loop moves along one more side of a regular polygon.
  const double half_sine = std::sin(turn / 2);
  const bool is_straight = std::abs(half_sine) < 1e-6;
  Transform moved;
  AddTurned(keys.back().translation, is_straight ? 0 : (loops - 1) * turn / 2,
            is_straight ? loops : std::sin(loops * turn / 2) / half_sine, loops, moved.translation);
  AddTurned(part.translation, loops * turn, 1, 1, moved.translation);
  const double half = (loops * turn + part.yaw) / 2;
  moved.rotation = {0, static_cast<float>(std::sin(half)), 0, static_cast<float>(std::cos(half))};
  return moved;
}

void RestPose(const Scene& scene, std::span<Transform> pose) {
  for (size_t i = 0; i < std::min(scene.nodes.size(), pose.size()); ++i)
    pose[i] = scene.nodes[i].transform;
}

void BlendPoses(std::span<const Transform> from, std::span<const Transform> to, float share,
                std::span<Transform> out) {
  for (size_t i = 0, count = std::min({from.size(), to.size(), out.size()}); i < count; ++i) {
    Transform blend{from[i].translation, Slerp(from[i].rotation, to[i].rotation, share),
                    from[i].scale};
    for (size_t c = 0; c < 3; ++c) {
      blend.translation[c] += (to[i].translation[c] - blend.translation[c]) * share;
      blend.scale[c] += (to[i].scale[c] - blend.scale[c]) * share;
    }
    out[i] = blend;
  }
}

void PoseToMatrices(const Scene& scene, std::span<const Transform> pose,
                    std::span<Matrix> matrices) {
  const size_t count = std::min({scene.nodes.size(), pose.size(), matrices.size()});
  for (size_t i = 0; i < count; ++i) {
    const int32_t parent = scene.nodes[i].parent;
    matrices[i] = parent < 0 ? MatrixOf(pose[i]) : Product(matrices[parent], MatrixOf(pose[i]));
  }
}

bool SkinningMatrices(const Skeleton& skeleton, const NodeSkin& skin,
                      std::span<const Matrix> matrices, std::span<Matrix> out) {
  if (skin.nodes.size() != skeleton.joints.size() || out.size() != skin.nodes.size()) return false;
  for (size_t joint = 0; joint < out.size(); ++joint) {
    if (skin.nodes[joint] >= matrices.size()) return false;
    out[joint] = Product(matrices[skin.nodes[joint]], skeleton.joints[joint].inverse_bind);
  }
  return true;
}

}  // namespace content
