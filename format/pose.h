// Plays clips. A pose is the transform of each node of a scene or a model, relative to its parent.
// Nothing here allocates, and all of it may run on any thread. docs/animation.md has an example.

#ifndef CONTENT_FORMAT_POSE_H_
#define CONTENT_FORMAT_POSE_H_

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "format/compressed_clip.h"
#include "format/scene.h"

namespace content {

using Matrix = std::array<float, 16>;  // By column.

// A clip of either type with its buffer, whose row has been checked. It owns neither.
class ClipView {
 public:
  ClipView(const Clip& clip, std::string_view buffer) : clip_(&clip), buffer_(buffer) {}
  ClipView(const CompressedClip& clip, std::string_view buffer)
      : clip_(&clip), compressed_(&clip), buffer_(buffer) {}

  // Its name, duration, channels and playback.
  const Clip& clip() const { return *clip_; }

  // Finds each channel's node among those of one instance, or -1. `instance` is the node that has
  // the prototype, or -1 for the scene's or the model's own nodes. `targets` has one element for
  // each channel. Returns how many were found.
  size_t Bind(const Scene& scene, int32_t instance, std::span<int32_t> targets) const;

  // In these three a clip that loops repeats, and any other holds its first and last keys.

  // Sets what the clip animates, and leaves the rest of the pose as it is.
  void Sample(float time, std::span<const int32_t> targets, std::span<Transform> pose) const;
  // For a channel of morph weights. False unless there is one weight for each of its targets.
  bool SampleWeights(size_t channel, float time, std::span<float> weights) const;
  // How far the model has moved since time 0, over any number of loops.
  Transform SampleRootMotion(float time) const;

 private:
  float Within(float time) const;

  const Clip* clip_;
  const CompressedClip* compressed_ = nullptr;
  std::string_view buffer_;
};

// The spans of these have one element for each node. A shorter one limits the work.

void RestPose(const Scene& scene, std::span<Transform> pose);
// A share of 0 gives `from`, and 1 gives `to`. `out` may be either.
void BlendPoses(std::span<const Transform> from, std::span<const Transform> to, float share,
                std::span<Transform> out);
// From each node's space to the scene's.
void PoseToMatrices(const Scene& scene, std::span<const Transform> pose,
                    std::span<Matrix> matrices);

// For each joint, from the mesh's space to the scene's. False unless the skin and `out` have one
// element for each joint, and `matrices` has their nodes.
bool SkinningMatrices(const Skeleton& skeleton, const NodeSkin& skin,
                      std::span<const Matrix> matrices, std::span<Matrix> out);

}  // namespace content

#endif  // CONTENT_FORMAT_POSE_H_
