#ifndef CONTENT_CONTAINER_EXTRACT_GLTF_ANIMATION_H_
#define CONTENT_CONTAINER_EXTRACT_GLTF_ANIMATION_H_

#include <cstdint>
#include <map>
#include <vector>

#include "container/container.h"
#include "container/extract/gltf_output.h"
#include "format/scene.h"

namespace content {

// Writes the skins and the clips of a scene.
class GltfAnimation {
 public:
  GltfAnimation(const Container& container, const Scene& scene, GltfOutput& output)
      : container_(container), scene_(scene), output_(output) {}

  absl::StatusOr<uint32_t> AddSkin(const NodeSkin& skin);

  // One animation for each clip that moves anything. A channel moves every node that has its GUID,
  // so one in each instance. Takes the count of morph targets of each node's mesh.
  absl::Status AddClips(const std::vector<uint32_t>& morph_counts);

 private:
  struct BindPose {
    JsonObject skin;  // Without its joints.
    size_t joint_count = 0;
  };

  const Container& container_;
  const Scene& scene_;
  GltfOutput& output_;
  std::map<AssetKey, BindPose> poses_;
};

}  // namespace content

#endif  // CONTENT_CONTAINER_EXTRACT_GLTF_ANIMATION_H_
