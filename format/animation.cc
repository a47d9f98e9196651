#include "format/animation.h"

#include <cmath>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "format/clip_keys.h"
#include "format/framed.h"

namespace content {
namespace {

bool HasCycle(const std::vector<Joint>& joints) {
  std::vector<size_t> walk_of(joints.size());
  for (size_t walk = 1; walk <= joints.size(); ++walk) {
    auto at = static_cast<int32_t>(walk - 1);
    for (; at >= 0 && walk_of[at] == 0; at = joints[at].parent) walk_of[at] = walk;
    if (at >= 0 && walk_of[at] == walk) return true;
  }
  return false;
}

// Version 257, which is written only for what 256 cannot hold.
struct PlayedClip : Clip {
  void Body(auto& f) { f(name, channels, playback); }
};

bool IsWellFormed(const Playback& playback) {
  float last = 0;
  for (const ClipEvent& event : playback.events) {
    if (!IsUtf8(event.name) || !std::isfinite(event.time) ||
        event.time < std::exchange(last, event.time))
      return false;
  }
  last = -1;
  for (const RootKey& key : playback.root_motion) {
    const auto [x, y, z] = key.translation;
    if (!std::isfinite(key.time + x + y + z + key.yaw) || key.time <= std::exchange(last, key.time))
      return false;
  }
  return true;
}

bool IsWellFormed(const ClipChannel& channel) {
  constexpr uint32_t kComponents[] = {3, 4, 3};
  constexpr uint32_t kMostWeights = 65536;
  if (channel.property > AnimatedProperty::kWeights ||
      channel.interpolation > Interpolation::kCubicSpline || channel.key_count == 0)
    return false;
  return channel.property == AnimatedProperty::kWeights
             ? channel.components > 0 && channel.components <= kMostWeights
             : channel.components == kComponents[static_cast<size_t>(channel.property)];
}

}  // namespace

std::string EncodeSkeleton(const Skeleton& skeleton) {
  return EncodeFramed(AssetType::kSkeleton, skeleton);
}

absl::StatusOr<Skeleton> DecodeSkeleton(std::string_view bytes) {
  ASSIGN_OR_RETURN(Skeleton skeleton, DecodeFramed<Skeleton>(AssetType::kSkeleton, bytes));
  for (const Joint& joint : skeleton.joints) {
    if (joint.parent < -1 || joint.parent >= std::ssize(skeleton.joints) || !IsUtf8(joint.name))
      return ContentError("skeleton-fields",
                          "a joint's parent is no joint, or its name is not UTF-8");
  }
  if (skeleton.joints.empty() || HasCycle(skeleton.joints))
    return ContentError("skeleton-fields", "there are no joints, or one is its own ancestor");
  return skeleton;
}

std::string EncodeClip(const Clip& clip) {
  return clip.playback == Playback{} ? EncodeFramed(AssetType::kClip, clip)
                                     : EncodeFramed(AssetType::kClip, PlayedClip{clip}, 1);
}

absl::Status CheckClipFields(const Clip& clip) {
  if (clip.references.rows.size() != 1 || !NamesRow(clip.references, 0, ResourceKind::kBuffer))
    return ContentError("clip-fields", "the clip does not use exactly one buffer row");
  if (!std::isfinite(clip.duration) || clip.duration < 0)
    return ContentError("clip-fields", "the duration is negative or not finite");
  for (const ClipChannel& channel : clip.channels) {
    if (!IsWellFormed(channel))
      return ContentError(
          "clip-fields",
          "a channel has no keys, an unknown kind, or the wrong count of components");
  }
  if (!IsWellFormed(clip.playback))
    return ContentError("clip-fields", "its events or root motion are out of order, or not finite");
  return absl::OkStatus();
}

absl::StatusOr<Clip> DecodeClip(std::string_view bytes) {
  ASSIGN_OR_RETURN(Clip clip, (DecodeEitherVersion<Clip, PlayedClip>(AssetType::kClip, bytes)));
  RETURN_IF_ERROR(CheckClipFields(clip));
  return clip;
}

absl::Status CheckClipRow(const Clip& clip, const ResourceRow& row) {
  const uint64_t floats = row.size / sizeof(float);
  if (row.usage != BufferUsage::kStorage || row.stride != sizeof(float))
    return ContentError("row-mismatch", "a clip needs a storage buffer of stride 4");
  for (const ClipChannel& channel : clip.channels) {
    if (!Fits(channel.times_at, channel.key_count, floats) ||
        !Fits(channel.values_at, channel.value_floats(), floats))
      return ContentError("row-mismatch", "a channel's keys lie outside the clip's buffer");
  }
  return absl::OkStatus();
}

}  // namespace content
