#include "container/extract/gltf_animation.h"

#include <set>
#include <utility>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "container/extract/checked_asset.h"
#include "container/extract/gltf_materials.h"
#include "format/animation.h"
#include "format/clip_keys.h"

namespace content {
namespace {

using NodesByGuid = std::multimap<Guid, uint32_t>;

class ClipWriter {
 public:
  ClipWriter(std::string_view keys, GltfOutput& output) : keys_(keys), output_(output) {}

  void Add(const ClipChannel& channel, const std::vector<uint32_t>& nodes) {
    constexpr std::string_view kPaths[] = {"translation", "rotation", "scale", "weights"};
    const size_t before = channels_.size();
    for (const uint32_t node : nodes) {
      if (!targets_.emplace(node, channel.property).second) continue;
      const JsonObject target = JsonObject()
                                    .Integer("node", node)
                                    .Text("path", kPaths[static_cast<size_t>(channel.property)]);
      channels_.push_back(
          JsonObject().Integer("sampler", samplers_.size()).Object("target", target).str());
    }
    if (channels_.size() > before) samplers_.push_back(SamplerOf(channel).str());
  }

  void Finish(const std::string& name) {
    if (channels_.empty()) return;
    output_.Add(
        "animations",
        JsonObject().Text("name", name).List("channels", channels_).List("samplers", samplers_));
  }

 private:
  JsonObject SamplerOf(const ClipChannel& channel) {
    constexpr std::string_view kInterpolations[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    const auto [times, is_new] = times_.try_emplace({channel.times_at, channel.key_count});
    if (is_new)
      times->second =
          output_.AddAccessor({.bounded = true}, From(channel.times_at), channel.key_count);
    const uint32_t components =
        channel.property == AnimatedProperty::kWeights ? 1 : channel.components;
    return JsonObject()
        .Integer("input", times->second)
        .Integer("output", output_.AddAccessor({.components = components}, From(channel.values_at),
                                               channel.value_floats() / components))
        .Text("interpolation", kInterpolations[static_cast<size_t>(channel.interpolation)]);
  }

  std::string_view From(uint32_t position) const { return keys_.substr(position * sizeof(float)); }

  std::string_view keys_;
  GltfOutput& output_;
  std::set<std::pair<uint32_t, AnimatedProperty>> targets_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> times_;
  std::vector<std::string> channels_;
  std::vector<std::string> samplers_;
};

absl::StatusOr<ExpandedClip> ReadAsFloats(const Container& container, const AssetKey& key) {
  if (const auto compressed = ReadChecked(container, key, DecodeCompressedClip); compressed.ok()) {
    ASSIGN_OR_RETURN(const Bytes keys, compressed->ReadPayload(0));
    return Expand(compressed->value, keys.view());
  }
  ASSIGN_OR_RETURN(const auto clip, ReadChecked(container, key, DecodeClip));
  ASSIGN_OR_RETURN(const Bytes keys, clip.ReadPayload(0));
  return ExpandedClip{clip.value, std::string(keys.view())};
}

std::vector<uint32_t> NodesMovedBy(const ClipChannel& channel, const NodesByGuid& all,
                                   const std::vector<uint32_t>& morph_counts) {
  std::vector<uint32_t> nodes;
  for (auto [entry, end] = all.equal_range(channel.node); entry != end; ++entry) {
    if (channel.property != AnimatedProperty::kWeights ||
        channel.components == morph_counts[entry->second])
      nodes.push_back(entry->second);
  }
  return nodes;
}

}  // namespace

absl::StatusOr<uint32_t> GltfAnimation::AddSkin(const NodeSkin& skin) {
  const AssetKey& key = scene_.references.handles[skin.skeleton].key;
  if (!poses_.contains(key)) {
    ASSIGN_OR_RETURN(const auto skeleton, ReadChecked(container_, key, DecodeSkeleton));
    const size_t count = skeleton.value.joints.size();
    ByteWriter matrices;
    for (const Joint& joint : skeleton.value.joints) matrices(joint.inverse_bind);
    poses_[key] = {JsonObject()
                       .Text("name", PartName(container_, key))
                       .Integer("inverseBindMatrices",
                                output_.AddAccessor({.components = 16}, matrices.Take(), count)),
                   count};
  }
  BindPose pose = poses_[key];
  if (pose.joint_count != skin.nodes.size())
    return ContentError("nodes-fields", "a skin and its skeleton differ in their count of joints");
  std::vector<std::string> joints;
  joints.reserve(skin.nodes.size());
  for (const uint32_t node : skin.nodes) joints.push_back(Cat(node));
  return output_.AddOnce("skins", pose.skin.List("joints", joints));
}

absl::Status GltfAnimation::AddClips(const std::vector<uint32_t>& morph_counts) {
  NodesByGuid nodes;
  for (uint32_t i = 0; i < scene_.details.size(); ++i) {
    if (!scene_.details[i].guid.empty()) nodes.emplace(scene_.details[i].guid, i);
  }
  std::set<AssetKey> written;
  for (const AssetHandle& handle : scene_.references.handles) {
    if (!IsClip(handle.type) || !written.insert(handle.key).second) continue;
    ASSIGN_OR_RETURN(const ExpandedClip floats, ReadAsFloats(container_, handle.key));
    ClipWriter writer(floats.buffer, output_);
    for (const ClipChannel& channel : floats.clip.channels)
      writer.Add(channel, NodesMovedBy(channel, nodes, morph_counts));
    writer.Finish(floats.clip.name);
  }
  return absl::OkStatus();
}

}  // namespace content
