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
#include "cooker/importers/clip/compress.h"
#include "cooker/importers/clip/root_motion.h"
#include "cooker/importers/mesh/clip_plan.h"
#include "cooker/importers/mesh/decompose.h"

namespace content {
namespace {

constexpr size_t kMaxMorphTargets = 65536;
constexpr float kRounding = 1e-4F;  // Seconds.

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

std::vector<Track> PlayableTracks(const SourceAnimation& animation, const PartName& name,
                                  const SourceModel& model, Diagnostics& warnings) {
  std::vector<Track> playable;
  std::set<std::pair<uint32_t, AnimatedProperty>> animated;
  std::set<std::string_view> reported;
  for (const SourceChannel& channel : animation.channels) {
    const char* fault = FaultOf(channel, model);
    if (fault == nullptr && !animated.emplace(channel.node, channel.property).second)
      fault = "repeats another";
    if (fault == nullptr) {
      playable.push_back({channel.node, channel.property, channel.interpolation, channel.components,
                          RisingTimes(*channel.times), KeyValues(channel)});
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

float EndOf(const std::vector<Track>& tracks) {
  float end = 0;
  for (const Track& track : tracks) end = std::max(end, track.times.back());
  return end;
}

// One planned clip, on its way to a product.
class ClipMaker {
 public:
  ClipMaker(const SourceModel& model, const NodeTree& tree, const PlannedClip& plan,
            const PartName& name, Draft& draft)
      : model_(model),
        tree_(tree),
        rule_(plan.rule),
        name_(name),
        draft_(draft),
        tracks_(PlayableTracks(model.animations[plan.take], name, model, draft.result.diagnostics)),
        clip_{.duration = EndOf(tracks_), .name = CleanName(plan.name, "")} {}

  const std::vector<Track>& tracks() const { return tracks_; }

  absl::Status ApplyRule() {
    clip_.playback.loops = rule_.loop.value_or(false);
    float from = rule_.from.value_or(0);
    // A take may have its first key on frame 1, and a loop would then stand still for a frame.
    if (const std::vector<float> times =
            clip_.playback.loops && !rule_.from ? KeyTimes(tracks_) : std::vector<float>();
        !times.empty())
      from = std::max(times[0], 0.0F);
    if (from > 0 || rule_.to) RETURN_IF_ERROR(CutOut(from, rule_.to.value_or(clip_.duration)));
    AddEvents(from);
    return rule_.root_motion.value_or(RootAxes{}) == RootAxes{} ? absl::OkStatus()
                                                                : AddRootMotion();
  }

  absl::StatusOr<std::pair<AssetType, std::string>> Encode(
      const ModelSettings& settings, const std::optional<AssetHandle>& skeleton) {
    if (skeleton) clip_.references.handles.push_back(*skeleton);
    if (settings.compress_clips) {
      // A compressed clip names each node once.
      std::stable_sort(tracks_.begin(), tracks_.end(), [](const Track& a, const Track& b) {
        return std::tie(a.node, a.property) < std::tie(b.node, b.property);
      });
      const double error = rule_.error.value_or(settings.clip_error);
      if (std::optional<Compressed> compressed = Compress(tree_, tracks_, error))
        return std::pair(AssetType::kCompressedClip, EncodeCodes(*std::move(compressed)));
      Say(Severity::kNote,
          Cat("stays as floats, which are too coarse to keep a compressed one within ", error,
              " m; raise clip_error"));
    }
    KeyBuffer keys;
    for (const Track& track : tracks_)
      clip_.channels.push_back({"",
                                {},
                                track.property,
                                track.interpolation,
                                track.components,
                                static_cast<uint32_t>(track.times.size()),
                                keys.Add(track.times),
                                keys.Add(track.values)});
    ASSIGN_OR_RETURN(Payload payload, keys.Finish(name_.file));
    Complete(std::move(payload));
    return std::pair(AssetType::kClip, EncodeClip(clip_));
  }

 private:
  void Say(Severity severity, std::string_view fault) {
    draft_.result.diagnostics.push_back(
        {severity, "setting-not-applied", "", Cat("the clip ", name_.stem, " ", fault)});
  }

  absl::Status CutOut(float from, float to) {
    if (from >= clip_.duration || from >= to)
      return ContentError(
          "invalid-setting",
          Cat("the clip ", name_.stem, " starts at ", from, " s, and its take ends at ",
              std::min(to, clip_.duration), " s; mend the setting clips"));
    if (to > clip_.duration + kRounding)
      Say(Severity::kWarning,
          Cat("ends with its take at ", clip_.duration, " s, and not at ", to, " s"));
    to = std::min(to, clip_.duration);
    for (Track& track : tracks_) track = Cut(track, from, to);
    clip_.duration = to - from;
    return absl::OkStatus();
  }

  void AddEvents(float start) {
    std::vector<ClipEvent>& events = clip_.playback.events;
    for (const ClipEvent& event : rule_.events) {
      const float time = event.time - start;
      if (time > clip_.duration + kRounding || event.time < rule_.from.value_or(0) - kRounding) {
        Say(Severity::kWarning, Cat("runs from ", start, " to ", start + clip_.duration,
                                    " s of its take, so its event ", Printable(event.name), " at ",
                                    event.time, " s was left out"));
      } else {
        events.push_back({CleanName(event.name, ""), std::clamp(time, 0.0F, clip_.duration)});
      }
    }
    std::stable_sort(events.begin(), events.end(),
                     [](const ClipEvent& a, const ClipEvent& b) { return a.time < b.time; });
  }

  absl::StatusOr<std::optional<uint32_t>> FindRoot() const {
    if (!rule_.root) return FindMovingRoot(tree_, tracks_);
    std::vector<std::string> names;
    for (uint32_t node = model_.nodes.size(); node-- > 0;) {
      if (draft_.nodes.GuidOf(node).empty()) continue;
      if (names.emplace_back(WithoutNamespace(CleanName(model_.nodes[node].name, ""))) ==
          WithoutNamespace(*rule_.root))
        return node;
    }
    return ContentError("invalid-setting",
                        Cat("the root of the clip ", name_.stem, ", ", Printable(*rule_.root),
                            ", is no node", DidYouMean(*rule_.root, names)));
  }

  absl::Status AddRootMotion() {
    ASSIGN_OR_RETURN(const std::optional<uint32_t> root, FindRoot());
    if (!root) {
      Say(Severity::kNote, "moves nothing, so it has no root motion");
      return absl::OkStatus();
    }
    clip_.playback.root_motion = TakeOutRootMotion(tree_, *root, *rule_.root_motion, tracks_);
    const bool is_finite = std::all_of(tracks_.begin(), tracks_.end(),
                                       [](const Track& track) { return AreFinite(track.values); });
    return is_finite ? absl::OkStatus()
                     : ContentError("invalid-animation", Cat("the root motion of ", name_.stem,
                                                             " is too large for 32-bit floats"));
  }

  void Complete(Payload payload) {
    for (size_t i = 0; i < tracks_.size(); ++i) {
      clip_.channels[i].node_name = CleanName(model_.nodes[tracks_[i].node].name, "");
      clip_.channels[i].node = draft_.nodes.GuidOf(tracks_[i].node);
    }
    clip_.references.rows.push_back({ResourceKind::kBuffer, draft_.AddPayload(std::move(payload))});
  }

  std::string EncodeCodes(Compressed compressed) {
    clip_.channels = std::move(compressed.clip.channels);
    Complete(Payload::Of({.usage = BufferUsage::kStorage, .stride = sizeof(float)},
                         std::move(compressed.buffer)));
    static_cast<Clip&>(compressed.clip) = clip_;
    return EncodeCompressedClip(compressed.clip);
  }

  const SourceModel& model_;
  const NodeTree& tree_;
  const ClipRule& rule_;
  const PartName& name_;
  Draft& draft_;
  std::vector<Track> tracks_;
  Clip clip_;
};

NodeTree TreeWithRadii(const SourceModel& model, std::span<const MeshPart> meshes) {
  // A camera's small turn moves all that it sees.
  constexpr double kRadiusOfAView = 10;
  NodeTree tree = TreeOf(model);
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    const SourceNode& node = model.nodes[i];
    if (node.mesh && !node.skin) tree.radii[i] = meshes[*node.mesh].radius;
    if (node.camera || node.light) tree.radii[i] = kRadiusOfAView;
  }
  return tree;
}

}  // namespace

absl::StatusOr<NodeClips> AddClipParts(const SourceModel& model, std::span<const MeshPart> meshes,
                                       const RigBinding& rig, const ModelSettings& settings,
                                       Draft& draft) {
  NodeClips clips(model.nodes.size());
  const std::vector<PlannedClip> plans =
      PlanClips(model, settings, draft.result.diagnostics, draft.result.findings);
  if (plans.empty()) return clips;
  std::vector<WantedName> wanted;
  wanted.reserve(plans.size());
  for (const PlannedClip& plan : plans)
    wanted.push_back({plan.name, Cat("Clip", plan.take), ".clip"});
  const std::vector<PartName> names = draft.names.Claim(wanted);
  const NodeTree tree = TreeWithRadii(model, meshes);
  for (size_t i = 0; i < plans.size(); ++i) {
    const PlannedClip& plan = plans[i];
    ClipMaker maker(model, tree, plan, names[i], draft);
    if (maker.tracks().empty()) continue;
    if (names[i].positional && (plan.is_cut || plan.rule.rename))
      draft.result.diagnostics.push_back({Severity::kWarning, "name-taken", "",
                                          Cat("the setting clips gives several clips the name ",
                                              Printable(plan.name), ", so they are numbered")});
    RETURN_IF_ERROR(maker.ApplyRule());
    ASSIGN_OR_RETURN(auto encoded, maker.Encode(settings, rig.of_clips));
    Hash128 content = draft.contents.animations[plan.take];
    if (plan.is_cut) content = HashBytes(Serialize(content, plan.rule.from, plan.rule.to));
    const AssetHandle handle = draft.AddPart(
        encoded.first, {{names[i].file, content, names[i].positional}, std::move(encoded.second)});
    for (const Track& track : maker.tracks()) {
      std::vector<AssetHandle>& list = clips[track.node];
      if (!settings.named_clips && (list.empty() || list.back() != handle)) list.push_back(handle);
    }
  }
  return clips;
}

}  // namespace content
