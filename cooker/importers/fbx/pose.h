// A node's pivots, offsets and way of inheriting scale, folded into a translation, a rotation and
// a scale.

#ifndef CONTENT_COOKER_IMPORTERS_FBX_POSE_H_
#define CONTENT_COOKER_IMPORTERS_FBX_POSE_H_

#include <vector>

#include "cooker/importers/fbx/nodes.h"
#include "cooker/importers/fbx/take.h"

namespace content::fbx {

struct Pose {
  glm::dvec3 translation{0};
  glm::dquat rotation{1, 0, 0, 0};
  glm::dvec3 scale{1};
};

// How one node moves in one take, or with no take how it rests.
class Motion {
 public:
  Motion(const Hierarchy& hierarchy, uint32_t node, const Take* take);

  // Those that its pose depends on. With none, it is at rest.
  const std::vector<const Curve*>& curves() const { return curves_; }
  bool is_animated() const { return is_animated_; }
  // How many values one pose is worked out from.
  size_t cost() const { return cost_; }

  // The node's pose, and its helper's, which is no change if it has none.
  std::array<Pose, 2> At(double time) const;
  // Whether it needs a helper at that time.
  bool Shears(double time) const;
  bool may_shear() const { return may_shear_; }

 private:
  struct Scale {
    const Node* node;
    const Track* track;
  };

  void Use(const Track* track, bool is_own, const glm::dvec3& rest);
  std::vector<Scale> ScalesFrom(const Hierarchy& hierarchy, std::optional<uint32_t> node,
                                const Take* take);
  static glm::dvec3 Product(const std::vector<Scale>& scales, double time);
  Pose Local(double time) const;

  const Node& node_;
  std::array<const Track*, kPartCount> tracks_{};
  std::vector<Scale> undone_;     // The parent's scale is the product of these.
  std::vector<Scale> inherited_;  // Its own is multiplied by these.
  std::vector<const Curve*> curves_;
  bool is_animated_ = false;
  bool may_shear_ = false;
  size_t cost_ = kPartCount;
};

Transform ToTransform(const Pose& pose);

}  // namespace content::fbx

#endif  // CONTENT_COOKER_IMPORTERS_FBX_POSE_H_
