#include "cooker/importers/fbx/pose.h"

#include <algorithm>
#include <cmath>

#include "cooker/importers/mesh/decompose.h"

namespace content::fbx {
namespace {

// A scale that a child undoes is kept from zero.
glm::dvec3 Invertible(glm::dvec3 scale) {
  for (int c = 0; c < 3; ++c)
    scale[c] = std::copysign(std::max(std::abs(scale[c]), 1e-6), scale[c]);
  return scale;
}

bool IsUniform(const glm::dvec3& scale) { return scale.x == scale.y && scale.y == scale.z; }

}  // namespace

Motion::Motion(const Hierarchy& hierarchy, uint32_t node, const Take* take)
    : node_(hierarchy.nodes[node]) {
  for (size_t part = 0; take != nullptr && part < kPartCount; ++part)
    Use(tracks_[part] = take->Find(node_.model, kPartNames[part]), true, node_.rest[part]);
  if (!node_.undoes_parent_scale) return;
  undone_ = ScalesFrom(hierarchy, node_.parent, take);
  inherited_ = ScalesFrom(hierarchy, node_.scale_source, take);
  may_shear_ = std::any_of(undone_.begin(), undone_.end(), [](const Scale& scale) {
    return scale.track != nullptr || !IsUniform(scale.node->rest[kScale]);
  });
}

void Motion::Use(const Track* track, bool is_own, const glm::dvec3& rest) {
  if (track == nullptr) return;
  const std::vector<const Curve*> curves = track->curves();
  // A take may hold a value with no curve at all.
  is_animated_ |=
      (is_own && !curves.empty()) || track->varies() ||
      glm::distance(track->At(0, rest, node_.order), rest) > 1e-5 * (1 + glm::length(rest));
  curves_.insert(curves_.end(), curves.begin(), curves.end());
  cost_ += track->layers.size();
}

std::vector<Motion::Scale> Motion::ScalesFrom(const Hierarchy& hierarchy,
                                              std::optional<uint32_t> node, const Take* take) {
  std::vector<Scale> scales;
  for (; node; node = hierarchy.nodes[*node].scale_source, ++cost_) {
    const Node& above = hierarchy.nodes[*node];
    const Track* track = take == nullptr ? nullptr : take->Find(above.model, kScaleProperty);
    Use(track, false, above.rest[kScale]);
    if (track != nullptr || above.rest[kScale] != glm::dvec3(1)) scales.push_back({&above, track});
  }
  return scales;
}

glm::dvec3 Motion::Product(const std::vector<Scale>& scales, double time) {
  glm::dvec3 product(1);
  for (const auto& [node, track] : scales)
    product *=
        Invertible(track == nullptr ? node->rest[kScale] : track->At(time, node->rest[kScale]));
  return product;
}

Pose Motion::Local(double time) const {
  Parts parts = node_.rest;
  for (size_t part = 0; part < kPartCount; ++part) {
    if (tracks_[part] != nullptr) parts[part] = tracks_[part]->At(time, parts[part], node_.order);
  }
  Pose pose{.rotation = FromAngles(parts[kRotation], node_.order), .scale = parts[kScale]};
  if (node_.has_rotation_space)
    pose.rotation = FromAngles(parts[kPreRotation]) * pose.rotation *
                    glm::conjugate(FromAngles(parts[kPostRotation]));
  const glm::dvec3 origin = parts[kScalingOffset] + parts[kScalingPivot] * (1.0 - pose.scale);
  pose.translation = parts[kTranslation] + parts[kRotationOffset] + parts[kRotationPivot] +
                     pose.rotation * (origin - parts[kRotationPivot]);
  if (node_.is_undone) pose.scale = Invertible(pose.scale);
  return pose;
}

std::array<Pose, 2> Motion::At(double time) const {
  Pose pose = Local(time);
  Pose helper;
  const glm::dvec3 undoing = 1.0 / Product(undone_, time);
  pose.scale *= Product(inherited_, time);
  if (node_.helper) {
    helper = {.translation = std::exchange(pose.translation, glm::dvec3(0)), .scale = undoing};
  } else if (IsUniform(undoing)) {
    pose.scale *= undoing;
  } else {
    const glm::dmat3 axes = glm::mat3_cast(pose.rotation);
    for (int c = 0; c < 3; ++c) pose.scale[c] *= glm::dot(axes[c], undoing * axes[c]);
  }
  pose.rotation *= node_.aim;
  return {pose, helper};
}

bool Motion::Shears(double time) const {
  const glm::dvec3 undoing = 1.0 / Product(undone_, time);
  if (IsUniform(undoing)) return false;
  const glm::dmat3 axes = glm::mat3_cast(Local(time).rotation);
  for (int c = 0; c < 3; ++c) {
    if (glm::length(glm::cross(axes[c], glm::normalize(undoing * axes[c]))) > 1e-4) return true;
  }
  return false;
}

// Of a rotation's two quaternions, it has the one whose largest component is positive.
Transform ToTransform(const Pose& pose) {
  const auto& [t, q, s] = pose;
  const glm::dquat r = std::max({q.x, q.y, q.z, q.w}) < -std::min({q.x, q.y, q.z, q.w}) ? -q : q;
  return {{ToFloat(t.x), ToFloat(t.y), ToFloat(t.z)},
          std::isfinite(r.x + r.y + r.z + r.w) ? UnitQuaternion({r.x, r.y, r.z, r.w})
                                               : std::array<float, 4>{NAN, 0, 0, 1},
          {ToFloat(s.x), ToFloat(s.y), ToFloat(s.z)}};
}

}  // namespace content::fbx
