// The C API's calls on skeletons, clips and poses.

#include <span>

#include "client/c_views.h"

namespace content {
namespace {

static_assert(sizeof(content_transform) == sizeof(Transform) &&
              sizeof(Matrix) == 16 * sizeof(float));

template <class T, class From>
std::span<T> Elements(From* first, size_t count) {
  return {reinterpret_cast<T*>(first), count};
}

int WrongCount(std::string_view what, size_t given, size_t real) {
  return ToCode(
      absl::InvalidArgumentError(Cat("the count of ", what, " is ", real, ", not ", given)));
}

int WithNodes(const content_asset* handle, size_t count, const auto& view) {
  return With<Scene>(handle, [&](const Scene& scene) {
    return count == scene.nodes.size() ? view(scene)
                                       : WrongCount("nodes", count, scene.nodes.size());
  });
}

int WithClip(const content_asset* handle, const auto& view) {
  return With<Clip>(handle, [&](const Clip& /*clip*/) { return view(*ClipOf(*handle->asset)); });
}

int WithChannels(const content_asset* handle, size_t count, const auto& view) {
  return WithClip(handle, [&](const ClipView& clip) {
    const size_t real = clip.clip().channels.size();
    return count == real ? view(clip) : WrongCount("channels", count, real);
  });
}

// A model's is loaded with its companion.
const Skeleton* FindSkeleton(const Asset& asset, const AssetKey& key) {
  if (const auto found = asset.dependencies.find(key); found != asset.dependencies.end())
    return found->second->As<Skeleton>();
  for (const auto& [other, needed] : asset.dependencies) {
    if (needed->info.type != AssetType::kModelNodes) continue;
    if (const Skeleton* skeleton = FindSkeleton(*needed, key)) return skeleton;
  }
  return nullptr;
}

}  // namespace

extern "C" {

int content_get_skeleton(const content_asset* asset, content_skeleton* out) {
  return With<Skeleton>(asset, [&](const Skeleton& skeleton) {
    return Give({0, Number(skeleton.joints.size())}, out);
  });
}

int content_get_joint(const content_asset* asset, size_t index, content_joint* out) {
  return With<Skeleton>(asset, [&](const Skeleton& skeleton) {
    return At(skeleton.joints, index, [&](const Joint& joint) {
      content_joint view{0, joint.parent, joint.name.c_str(), joint.node.value};
      CopyTransform(joint.rest, view);
      CopyTo(view.inverse_bind, joint.inverse_bind);
      return Give(view, out);
    });
  });
}

int content_get_clip(const content_asset* asset, content_clip* out) {
  return With<Clip>(asset, [&](const Clip& clip) {
    const auto* compressed = asset->asset->As<CompressedClip>();
    return Give(
        {0, Number(clip.channels.size()), clip.name.c_str(), clip.duration,
         Number(clip.playback.loops), Number(clip.playback.events.size()),
         Number(!clip.playback.root_motion.empty()), compressed != nullptr ? compressed->error : 0},
        out);
  });
}

int content_get_channel(const content_asset* asset, size_t index, content_channel* out) {
  return With<Clip>(asset, [&](const Clip& clip) {
    const auto* floats =
        reinterpret_cast<const float*>(asset->asset->resources[0].bytes.view().data());
    const bool has_floats = asset->asset->info.type == AssetType::kClip;
    return At(clip.channels, index, [&](const ClipChannel& channel) {
      return Give({0, Number(channel.property), channel.node_name.c_str(), channel.node.value,
                   Number(channel.interpolation), channel.components, channel.key_count,
                   has_floats ? floats + channel.times_at : nullptr,
                   has_floats ? floats + channel.values_at : nullptr},
                  out);
    });
  });
}

int content_get_event(const content_asset* asset, size_t index, content_event* out) {
  return With<Clip>(asset, [&](const Clip& clip) {
    return At(clip.playback.events, index, [&](const ClipEvent& event) {
      return Give({0, event.time, event.name.c_str()}, out);
    });
  });
}

int content_get_rest_pose(const content_asset* scene, content_transform pose[], size_t node_count) {
  if (AnyIsNull(pose)) return CONTENT_FAILED;
  return WithNodes(scene, node_count, [&](const Scene& nodes) -> int {
    RestPose(nodes, Elements<Transform>(pose, node_count));
    return CONTENT_OK;
  });
}

int content_bind_clip(const content_asset* clip, const content_asset* scene, int32_t instance,
                      int32_t targets[], size_t channel_count) {
  if (AnyIsNull(targets)) return CONTENT_FAILED;
  return WithChannels(clip, channel_count, [&](const ClipView& view) {
    return With<Scene>(scene, [&](const Scene& nodes) -> int {
      if (view.Bind(nodes, instance, {targets, channel_count}) > 0) return CONTENT_OK;
      return ToCode(absl::NotFoundError("the clip animates no node of that instance"));
    });
  });
}

int content_sample_clip(const content_asset* clip, float time, const int32_t targets[],
                        size_t channel_count, content_transform pose[], size_t node_count) {
  if (AnyIsNull(targets, pose)) return CONTENT_FAILED;
  return WithChannels(clip, channel_count, [&](const ClipView& view) -> int {
    view.Sample(time, {targets, channel_count}, Elements<Transform>(pose, node_count));
    return CONTENT_OK;
  });
}

int content_sample_weights(const content_asset* clip, size_t channel, float time, float weights[],
                           size_t weight_count) {
  if (AnyIsNull(weights)) return CONTENT_FAILED;
  return WithClip(clip, [&](const ClipView& view) -> int {
    if (channel >= view.clip().channels.size()) return PastTheLast();
    if (view.SampleWeights(channel, time, {weights, weight_count})) return CONTENT_OK;
    return ToCode(absl::InvalidArgumentError(
        Cat("channel ", channel, " does not animate ", Counted(weight_count, "morph weight"))));
  });
}

int content_sample_root_motion(const content_asset* clip, float time, content_transform* out) {
  if (AnyIsNull(out)) return CONTENT_FAILED;
  return WithClip(clip, [&](const ClipView& view) -> int {
    CopyTransform(view.SampleRootMotion(time), *out);
    return CONTENT_OK;
  });
}

int content_blend_poses(const content_transform from[], const content_transform to[], float share,
                        content_transform blend[], size_t node_count) {
  if (AnyIsNull(from, to, blend)) return CONTENT_FAILED;
  BlendPoses(Elements<const Transform>(from, node_count), Elements<const Transform>(to, node_count),
             share, Elements<Transform>(blend, node_count));
  return CONTENT_OK;
}

int content_pose_to_matrices(const content_asset* scene, const content_transform pose[],
                             float matrices[], size_t node_count) {
  if (AnyIsNull(pose, matrices)) return CONTENT_FAILED;
  return WithNodes(scene, node_count, [&](const Scene& nodes) -> int {
    PoseToMatrices(nodes, Elements<const Transform>(pose, node_count),
                   Elements<Matrix>(matrices, node_count));
    return CONTENT_OK;
  });
}

int content_skinning_matrices(const content_asset* scene, size_t node, const float matrices[],
                              size_t node_count, float skinning[], size_t joint_count) {
  if (AnyIsNull(matrices, skinning)) return CONTENT_FAILED;
  return WithNodes(scene, node_count, [&](const Scene& nodes) {
    return At(nodes.details, node, [&](const NodeDetails& details) -> int {
      const Skeleton* skeleton =
          details.skin
              ? FindSkeleton(*scene->asset, nodes.references.handles[details.skin->skeleton].key)
              : nullptr;
      if (skeleton == nullptr) return ToCode(absl::NotFoundError("the node has no skin"));
      return SkinningMatrices(*skeleton, *details.skin,
                              Elements<const Matrix>(matrices, node_count),
                              Elements<Matrix>(skinning, joint_count))
                 ? CONTENT_OK
                 : WrongCount("joints", joint_count, skeleton->joints.size());
    });
  });
}

}  // extern "C"

}  // namespace content
