#include "cooker/importers/mesh/clip_parts.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/mesh/decompose.h"

namespace content {
namespace {

constexpr size_t kMaxMorphTargets = 65536;

bool AreFinite(const std::vector<float>& values) {
  return std::all_of(values.begin(), values.end(),
                     [](float value) { return std::isfinite(value); });
}

// Exporters write one time twice for a jump. The second moves on by the least step.
std::vector<float> RisingTimes(std::vector<float> times) {
  for (size_t i = 1; i < times.size(); ++i) {
    if (times[i] <= times[i - 1])
      times[i] = std::nextafter(times[i - 1], std::numeric_limits<float>::infinity());
  }
  return times;
}

const char* FaultOf(const SourceChannel& channel, const SourceModel& model) {
  const std::vector<float>& times = *channel.times;
  if (times.empty()) return "has no keys";
  if (!AreFinite(RisingTimes(times)) || !AreFinite(*channel.values))
    return "has keys that are NaN or infinite";
  if (!std::is_sorted(times.begin(), times.end())) return "has keys that go back in time";
  if (channel.property != AnimatedProperty::kWeights) return nullptr;
  const std::optional<uint32_t> mesh = model.nodes[channel.node].mesh;
  const bool fits = mesh && channel.components == model.meshes[*mesh].targets.size() &&
                    channel.components > 0 && channel.components <= kMaxMorphTargets;
  return fits ? nullptr : "has not one weight for each morph target";
}

// Quantised rotations are a little off unit length. A spline's are left, since its player must
// normalise what it computes anyway.
std::vector<float> KeyValues(const SourceChannel& channel) {
  std::vector<float> values = *channel.values;
  if (channel.property != AnimatedProperty::kRotation ||
      channel.interpolation == Interpolation::kCubicSpline)
    return values;
  for (size_t at = 0; at < values.size(); at += 4) {
    const std::array<double, 4> q = {values[at], values[at + 1], values[at + 2], values[at + 3]};
    if (std::abs(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1) < 1e-5) continue;
    std::copy_n(UnitQuaternion(q).begin(), 4, &values[at]);
  }
  return values;
}

// A clip's floats. Channels mostly have the same times, which are stored once.
class KeyBuffer {
 public:
  uint32_t Add(const std::vector<float>& floats) {
    const auto [entry, is_new] =
        starts_.try_emplace(HashBytes(AsBytes(floats)), bytes_.size() / sizeof(float));
    if (is_new) bytes_ += AsBytes(floats);
    return entry->second;
  }

  absl::StatusOr<Payload> Finish(std::string_view clip) {
    if (bytes_.size() > UINT32_MAX)
      return ContentError("limit-exceeded",
                          Cat(clip, " has keys past the limit of 4 GiB; split the animation"));
    return Payload::Of({.usage = BufferUsage::kStorage, .stride = sizeof(float)},
                       std::move(bytes_));
  }

 private:
  std::string bytes_;
  std::map<Hash128, uint32_t> starts_;
};

std::vector<SourceChannel> PlayableChannels(const SourceAnimation& animation, const PartName& name,
                                            const SourceModel& model, Diagnostics& warnings) {
  std::vector<SourceChannel> playable;
  std::set<std::pair<uint32_t, AnimatedProperty>> animated;
  std::set<std::string_view> reported;
  for (const SourceChannel& channel : animation.channels) {
    const char* fault = FaultOf(channel, model);
    if (fault == nullptr && !animated.emplace(channel.node, channel.property).second)
      fault = "repeats another";
    if (fault == nullptr) {
      playable.push_back(channel);
    } else if (reported.insert(fault).second) {
      warnings.push_back(
          {.severity = Severity::kWarning,
           .code = "invalid-channel",
           .message =
               Cat("in ", name.file, ", a channel of ", NodeLabel(model, channel.node), " ", fault,
                   ", and was left out with any like it; bake the animation and export again")});
    }
  }
  return playable;
}

}  // namespace

absl::StatusOr<NodeClips> AddClipParts(const SourceModel& model, Draft& draft) {
  const std::vector<PartName> names = draft.names.ClaimFor(model.animations, "Clip", ".clip");
  NodeClips clips(model.nodes.size());
  for (size_t i = 0; i < names.size(); ++i) {
    const std::vector<SourceChannel> channels =
        PlayableChannels(model.animations[i], names[i], model, draft.result.diagnostics);
    if (channels.empty()) continue;
    Clip clip{.name = CleanName(model.animations[i].name, "")};
    KeyBuffer keys;
    for (const SourceChannel& channel : channels) {
      const std::vector<float> times = RisingTimes(*channel.times);
      clip.duration = std::max(clip.duration, times.back());
      clip.channels.push_back(
          {CleanName(model.nodes[channel.node].name, ""), draft.nodes.GuidOf(channel.node),
           channel.property, channel.interpolation, channel.components,
           static_cast<uint32_t>(times.size()), keys.Add(times), keys.Add(KeyValues(channel))});
    }
    ASSIGN_OR_RETURN(Payload payload, keys.Finish(names[i].file));
    clip.references.rows.push_back({ResourceKind::kBuffer, draft.AddPayload(std::move(payload))});
    const AssetHandle handle =
        draft.AddPart(AssetType::kClip,
                      {.part = {names[i].file, draft.contents.animations[i], names[i].positional},
                       .descriptor = EncodeClip(clip)});
    for (const SourceChannel& channel : channels) {
      std::vector<AssetHandle>& list = clips[channel.node];
      if (list.empty() || list.back() != handle) list.push_back(handle);
    }
  }
  return clips;
}

}  // namespace content
