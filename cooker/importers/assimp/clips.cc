#include "cooker/importers/assimp/clips.h"

#include <assimp/scene.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "base/status.h"
#include "base/text.h"

namespace content::assimp {
namespace {

// The value at a time between keys, or that of the nearest outside them.
template <class Key>
auto Sample(std::span<Key> keys, double time, const auto& mix) {
  const auto after = std::partition_point(keys.begin(), keys.end(),
                                          [&](const Key& key) { return key.mTime <= time; });
  if (after == keys.begin()) return after->mValue;
  const auto before = after - 1;
  if (after == keys.end() || before->mTime == time) return before->mValue;
  return mix(before->mValue, after->mValue,
             static_cast<float>((time - before->mTime) / (after->mTime - before->mTime)));
}

constexpr auto kLerp = [](const auto& a, const auto& b, float t) { return a + (b - a) * t; };

NodePose PoseAt(const aiNodeAnim& track, double time, NodePose pose) {
  if (track.mNumPositionKeys > 0)
    pose.translation = Sample(std::span(track.mPositionKeys, track.mNumPositionKeys), time, kLerp);
  if (track.mNumScalingKeys > 0)
    pose.scale = Sample(std::span(track.mScalingKeys, track.mNumScalingKeys), time, kLerp);
  if (track.mNumRotationKeys > 0) {
    const aiQuaternion r = Sample(std::span(track.mRotationKeys, track.mNumRotationKeys), time,
                                  [](const aiQuaternion& a, const aiQuaternion& b, float t) {
                                    aiQuaternion between;
                                    aiQuaternion::Interpolate(between, a, b, t);
                                    return between;
                                  });
    pose.rotation = aiQuaterniont<double>(r.w, r.x, r.y, r.z).Normalize();
  }
  return pose;
}

struct WeightKey {
  double mTime = 0;  // NOLINT(readability-identifier-naming): as in assimp's keys.
  float mValue = 0;  // NOLINT(readability-identifier-naming)
};

class ClipReader {
 public:
  ClipReader(const aiAnimation& source, const Tree& tree, const SourceModel& model)
      : source_(source),
        tree_(tree),
        model_(model),
        ticks_per_second_(source.mTicksPerSecond > 0 ? source.mTicksPerSecond : 25) {
    for (const aiNodeAnim* track : std::span(source.mChannels, source.mNumChannels)) {
      const std::optional<uint32_t> node = tree.Find(track->mNodeName.C_Str());
      if (!node) continue;
      tracks_[*node] = track;
      std::vector<double>& times = times_[*node];
      const auto add = [&](const auto& keys) {
        for (const auto& key : keys) AddTime(key.mTime, times);
      };
      add(std::span(track->mPositionKeys, track->mNumPositionKeys));
      add(std::span(track->mRotationKeys, track->mNumRotationKeys));
      add(std::span(track->mScalingKeys, track->mNumScalingKeys));
    }
  }

  std::vector<SourceChannel> Read() {
    for (uint32_t node = 0; node < tree_.nodes.size(); ++node) ReadTransform(node);
    std::map<uint32_t, std::vector<const aiMeshMorphAnim*>> morphs;
    for (const aiMeshMorphAnim* track :
         std::span(source_.mMorphMeshChannels, source_.mNumMorphMeshChannels)) {
      if (const auto node = tree_.Find(track->mName.C_Str())) morphs[*node].push_back(track);
    }
    for (const auto& [node, tracks] : morphs) ReadWeights(node, tracks);
    return std::move(channels_);
  }

 private:
  void AddTime(double time, std::vector<double>& times) {
    if (std::abs(time / ticks_per_second_) < 1e9) times.push_back(time);
  }

  // Sorts them, and keeps those that still rise as floats from zero. Gives them in seconds.
  std::vector<float> Settle(std::vector<double>& times) const {
    std::sort(times.begin(), times.end());
    const auto seconds = [&](double time) {
      return static_cast<float>(std::max(time, 0.0) / ticks_per_second_);
    };
    for (double& time : times) time = std::max(time, 0.0);
    times.erase(std::unique(times.begin(), times.end(),
                            [&](double a, double b) { return seconds(a) == seconds(b); }),
                times.end());
    std::vector<float> settled(times.size());
    std::transform(times.begin(), times.end(), settled.begin(), seconds);
    return settled;
  }

  void ReadTransform(uint32_t node) {
    std::vector<double> times = times_[node];
    if (times.empty()) return;
    const std::vector<float> seconds = Settle(times);
    std::vector<float> translations;
    std::vector<float> rotations;
    std::vector<float> scales;
    for (const double time : times) {
      const TreeNode& owner = tree_.nodes[node];
      const Transform transform = owner.TransformAt(PoseAt(*tracks_[node], time, owner.rest));
      translations.insert(translations.end(), transform.translation.begin(),
                          transform.translation.end());
      scales.insert(scales.end(), transform.scale.begin(), transform.scale.end());
      // Of the two quaternions of a rotation, the one nearer to the last.
      float dot = 0;
      for (size_t c = 0; c < 4 && !rotations.empty(); ++c)
        dot += transform.rotation[c] * rotations[rotations.size() - 4 + c];
      for (const float value : transform.rotation) rotations.push_back(dot < 0 ? -value : value);
    }
    AddChannel(node, AnimatedProperty::kTranslation, seconds, std::move(translations));
    AddChannel(node, AnimatedProperty::kRotation, seconds, std::move(rotations));
    AddChannel(node, AnimatedProperty::kScale, seconds, std::move(scales));
  }

  // A key lists only the targets that are keyed at its time.
  void ReadWeights(uint32_t node, const std::vector<const aiMeshMorphAnim*>& tracks) {
    const std::optional<uint32_t> mesh = model_.nodes[node].mesh;
    if (!mesh) return;
    const std::vector<MorphTarget>& targets = model_.meshes[*mesh].targets;
    std::vector<std::vector<WeightKey>> curves(targets.size());
    std::vector<double> times;
    for (const aiMeshMorphAnim* track : tracks) {
      for (const aiMeshMorphKey& key : std::span(track->mKeys, track->mNumKeys)) {
        for (size_t i = 0; i < key.mNumValuesAndWeights; ++i) {
          if (key.mValues[i] >= curves.size()) continue;
          curves[key.mValues[i]].push_back({key.mTime, static_cast<float>(key.mWeights[i])});
          AddTime(key.mTime, times);
        }
      }
    }
    if (times.empty()) return;
    const std::vector<float> seconds = Settle(times);
    std::vector<float> weights;
    for (const double time : times) {
      for (size_t i = 0; i < curves.size(); ++i)
        weights.push_back(curves[i].empty() ? targets[i].weight
                                            : Sample(std::span(curves[i]), time, kLerp));
    }
    AddChannel(node, AnimatedProperty::kWeights, seconds, std::move(weights));
  }

  // A value that never changes keeps only its first and last key.
  void AddChannel(uint32_t node, AnimatedProperty property, std::vector<float> times,
                  std::vector<float> values) {
    const auto components = static_cast<uint32_t>(values.size() / times.size());
    if (times.size() > 2 && std::equal(values.begin() + components, values.end(), values.begin())) {
      times = {times.front(), times.back()};
      values.resize(size_t{2} * components);
    }
    channels_.push_back({node, property, Interpolation::kLinear, components,
                         std::make_shared<std::vector<float>>(std::move(times)),
                         std::make_shared<std::vector<float>>(std::move(values))});
  }

  const aiAnimation& source_;
  const Tree& tree_;
  const SourceModel& model_;
  const double ticks_per_second_;
  std::map<uint32_t, const aiNodeAnim*> tracks_;
  std::map<uint32_t, std::vector<double>> times_;  // In ticks.
  std::vector<SourceChannel> channels_;
};

}  // namespace

absl::Status ReadClips(const Loaded& loaded, const Tree& tree, SourceModel& model) {
  const aiScene& scene = *loaded.scene;
  for (const aiAnimation* source : std::span(scene.mAnimations, scene.mNumAnimations)) {
    const std::vector<SourceChannel> channels = ClipReader(*source, tree, model).Read();
    if (channels.empty()) continue;
    if (!loaded.is_one_take || model.animations.empty())
      model.animations.push_back({std::string(loaded.is_one_take ? "" : GivenName(source->mName))});
    SourceAnimation& clip = model.animations.back();
    const size_t earlier = clip.channels.size();
    for (const SourceChannel& channel : channels) {
      if (!std::all_of(channel.values->begin(), channel.values->end(),
                       [](float value) { return std::isfinite(value); }))
        return ContentError("invalid-animation",
                            Cat("a key of the node \"", Printable(model.nodes[channel.node].name),
                                "\" is NaN or infinite; delete it and export again"));
      const auto end = clip.channels.begin() + static_cast<ptrdiff_t>(earlier);
      if (std::none_of(clip.channels.begin(), end, [&](const SourceChannel& other) {
            return other.node == channel.node && other.property == channel.property;
          }))
        clip.channels.push_back(channel);
    }
  }
  return absl::OkStatus();
}

}  // namespace content::assimp
