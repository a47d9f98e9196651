// A loaded scene and its pose. It knows nothing of the GPU.
//
// A scene names its sky as "sky": {"$ref": ...} in its environment's extras. A node that has a
// prototype names a clip to play on it as "clip": {"$ref": ...} in its own.

#ifndef CONTENT_EXAMPLES_VIEWER_STAGE_H_
#define CONTENT_EXAMPLES_VIEWER_STAGE_H_

#include <map>
#include <span>
#include <vector>

#include "content/client/asset_loader.h"
#include "glm/glm.hpp"

namespace viewer {

class Stage {
 public:
  // `clip` and `sky` may be null, and otherwise take the place of those that the scene names.
  static absl::StatusOr<Stage> Make(const content::AssetRef& asset, const content::AssetRef& clip,
                                    const content::AssetRef& sky);

  void PoseAt(float seconds);

  const content::Scene& scene() const { return scene_; }
  const content::Asset* sky() const { return sky_.get(); }
  // Takes a position in the handles of the scene or of a material. Null if it was not loaded.
  const content::Asset* Find(const content::References& references, uint32_t position) const;
  // Null unless the node has a mesh to draw.
  const content::Asset* MeshOf(size_t node) const;

  glm::mat4 PlaceOf(size_t node) const;
  std::span<const float> WeightsOf(size_t node) const { return weights_[node]; }
  // From the mesh's space to the scene's: one for each joint, or else the node's own.
  std::vector<content::Matrix> MatricesOf(size_t node) const;
  // The least and the greatest corner of a box around a mesh, or around them all.
  std::array<glm::vec3, 2> BoundsOf(size_t node) const;
  std::array<glm::vec3, 2> Bounds() const;

 private:
  struct Player {
    content::ClipView clip;
    std::vector<int32_t> targets;
    int32_t instance = -1;
  };

  void Hold(const content::AssetRef& asset);
  content::AssetRef Follow(const std::string& json, const char* pointer) const;
  bool Play(const content::Asset& clip, int32_t instance);
  void Advance(const Player& player, float seconds);

  std::map<content::AssetKey, content::AssetRef> assets_;
  content::Scene scene_;
  content::AssetRef sky_;
  std::vector<Player> players_;
  std::vector<content::Transform> pose_;
  std::vector<content::Matrix> places_;
  std::vector<std::vector<float>> weights_;
};

}  // namespace viewer

#endif  // CONTENT_EXAMPLES_VIEWER_STAGE_H_
