#include "cooker/importers/testing/pose.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "glm/ext/quaternion_common.hpp"
#include "glm/gtc/quaternion.hpp"

namespace content {
namespace {

std::vector<float> Sample(const Imported& imported, const Clip& clip, size_t index, double time) {
  const ClipChannel& channel = clip.channels[index];
  const std::vector<float> times = imported.Times(clip, index);
  const std::vector<float> values = imported.Values(clip, index);
  const size_t later = std::upper_bound(times.begin(), times.end(), time) - times.begin();
  const size_t from = std::max<size_t>(later, 1) - 1;
  const size_t to = std::min(later, times.size() - 1);
  const double span = times[to] - times[from];
  const double t =
      from == to || channel.interpolation == Interpolation::kStep ? 0 : (time - times[from]) / span;
  const auto at = [&](size_t slot, size_t c) -> double {
    return values[slot * channel.components + c];
  };

  if (channel.property == AnimatedProperty::kRotation &&
      channel.interpolation == Interpolation::kLinear) {
    const auto key = [&](size_t k) { return glm::dquat(at(k, 3), at(k, 0), at(k, 1), at(k, 2)); };
    const glm::quat q(glm::slerp(key(from), key(to), t));
    return {q.x, q.y, q.z, q.w};
  }
  std::vector<float> value(channel.components);
  for (size_t c = 0; c < value.size(); ++c) {
    value[c] = channel.interpolation != Interpolation::kCubicSpline
                   ? (1 - t) * at(from, c) + t * at(to, c)
                   : (1 + 2 * t) * (1 - t) * (1 - t) * at(3 * from + 1, c) +
                         t * t * (3 - 2 * t) * at(3 * to + 1, c) +
                         span * t * (1 - t) * ((1 - t) * at(3 * from + 2, c) - t * at(3 * to, c));
  }
  return value;
}

class Player {
 public:
  explicit Player(const Imported& imported)
      : imported_(imported), model_(imported.ModelNamed()), companion_(imported.CompanionNamed()) {}

  void Play(const Clip& clip, double time) {
    for (size_t i = 0; i < clip.channels.size(); ++i) {
      const std::vector<float> value = Sample(imported_, clip, i, time);
      for (size_t node = 0; node < model_.nodes.size(); ++node) {
        if (companion_.nodes[node].guid != clip.channels[i].node) continue;
        Transform& transform = model_.nodes[node].transform;
        if (clip.channels[i].property == AnimatedProperty::kWeights) {
          companion_.nodes[node].morph_weights = value;
          continue;
        }
        const std::array targets = {transform.translation.data(), transform.rotation.data(),
                                    transform.scale.data()};
        std::copy(value.begin(), value.end(),
                  targets[static_cast<size_t>(clip.channels[i].property)]);
      }
    }
  }

  Pose Draw(bool deform) {
    for (const ModelNode& node : model_.nodes) {
      const auto [x, y, z, w] = node.transform.rotation;
      glm::dmat4 local = glm::mat4_cast(glm::normalize(glm::dquat(w, x, y, z)));
      for (int axis = 0; axis < 3; ++axis) {
        local[axis] *= node.transform.scale[axis];
        local[3][axis] = node.transform.translation[axis];
      }
      world_.push_back(node.parent < 0 ? local : world_[node.parent] * local);
    }
    Pose pose;
    for (size_t node = 0; node < world_.size(); ++node) {
      if (model_.nodes[node].mesh_reference >= 0) DrawMesh(node, deform, pose);
      if (!companion_.nodes[node].camera && !companion_.nodes[node].light) continue;
      const glm::dmat4& m = world_[node];
      for (const glm::dvec4& p : {m[3], m[3] - glm::normalize(m[2]), m[3] + glm::normalize(m[1])})
        pose.gazes.push_back({p.x, p.y, p.z});
    }
    return pose;
  }

 private:
  void DrawMesh(size_t node, bool deform, Pose& pose) const {
    const NodeDetails& details = companion_.nodes[node];
    const Mesh mesh = imported_.MeshNamed(
        imported_.NameOf(model_.mesh_references[model_.nodes[node].mesh_reference].mesh));
    for (size_t i = 0; i < mesh.submeshes.size(); ++i) {
      if (mesh.submeshes[i].topology == Topology::kTriangles)
        pose.triangles += mesh.submeshes[i].index_count / 3;
      std::vector<float> corners = imported_.Corners(mesh, i);
      for (size_t target = 0; deform && target < mesh.targets.size(); ++target) {
        const float weight = details.morph_weights.empty() ? mesh.targets[target].weight
                                                           : details.morph_weights[target];
        const std::vector<float> moves = imported_.Displacements(mesh, i, target);
        for (size_t at = 0; at < moves.size(); ++at) corners[at] += weight * moves[at];
      }
      const std::vector<glm::dmat4> skin =
          deform && details.skin ? SkinMatrices(*details.skin, mesh, i) : std::vector<glm::dmat4>();
      for (size_t at = 0; at < corners.size(); at += 3) {
        const glm::dvec4 p = (skin.empty() ? world_[node] : skin[at / 3]) *
                             glm::dvec4(corners[at], corners[at + 1], corners[at + 2], 1);
        pose.corners.push_back({p.x, p.y, p.z});
      }
    }
  }

  // One for each corner.
  std::vector<glm::dmat4> SkinMatrices(const NodeSkin& skin, const Mesh& mesh,
                                       size_t submesh) const {
    const Skeleton skeleton =
        imported_.SkeletonNamed(imported_.NameOf(companion_.references.handles[skin.skeleton]));
    std::vector<glm::dmat4> matrices;
    for (uint8_t set = 0; mesh.submeshes[submesh].vertices.Find(Semantic::kJoints, set) != nullptr;
         ++set) {
      const std::vector<float> joints = imported_.Corners(mesh, submesh, Semantic::kJoints, set);
      const std::vector<float> weights = imported_.Corners(mesh, submesh, Semantic::kWeights, set);
      matrices.resize(joints.size() / 4, glm::dmat4(0));
      for (size_t at = 0; at < joints.size(); ++at) {
        const auto joint = static_cast<size_t>(joints[at]);
        glm::dmat4 bind;
        for (int c = 0; c < 16; ++c) bind[c / 4][c % 4] = skeleton.joints.at(joint).inverse_bind[c];
        matrices[at / 4] += world_[skin.nodes.at(joint)] * bind * double{weights[at]};
      }
    }
    return matrices;
  }

  const Imported& imported_;
  Model model_;
  ModelNodes companion_;
  std::vector<glm::dmat4> world_;
};

}  // namespace

Pose RigidPose(const Imported& imported) { return Player(imported).Draw(false); }

Pose PoseAt(const Imported& imported, std::string_view clip, double time) {
  Player player(imported);
  if (!clip.empty()) player.Play(imported.ClipNamed(clip), time);
  return player.Draw(true);
}

Pose PoseWithAllClips(const Imported& imported, double time) {
  Player player(imported);
  for (const std::string& clip : imported.Names(".clip"))
    player.Play(imported.ClipNamed(clip), time);
  return player.Draw(true);
}

double Distance(const std::vector<Point>& a, const std::vector<Point>& b) {
  double farthest = 0;
  for (const bool forwards : {true, false}) {
    for (const Point& p : forwards ? a : b) {
      double nearest = std::numeric_limits<double>::infinity();
      for (const Point& q : forwards ? b : a)
        nearest = std::min(
            nearest, glm::distance(glm::dvec3(p[0], p[1], p[2]), glm::dvec3(q[0], q[1], q[2])));
      farthest = std::max(farthest, nearest);
    }
  }
  return farthest;
}

}  // namespace content
