#include "cooker/importers/clip/root_motion.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "glm/gtc/matrix_transform.hpp"

namespace content {
namespace {

constexpr double kStill = 1e-5;
// Where the model turns, the straight lines of the two tracks do not cancel between keys.
constexpr float kLongestTurningStep = 1.0F / 60;
constexpr size_t kMostAddedKeys = 100'000;
constexpr glm::dvec3 kUp(0, 1, 0);

class Player {
 public:
  Player(const NodeTree& tree, const std::vector<Track>& tracks) : tree_(tree) {
    for (const Track& track : tracks) tracks_.emplace(track.node, &track);
  }

  Transform Local(uint32_t node, float time) const {
    Transform transform = tree_.rest[node];
    for (auto [entry, end] = tracks_.equal_range(node); entry != end; ++entry)
      entry->second->Apply(time, transform);
    return transform;
  }

  // Its matrix and its rotation.
  std::pair<glm::dmat4, glm::dquat> InModel(int32_t node, float time) const {
    glm::dmat4 matrix(1);
    glm::dquat rotation(1, 0, 0, 0);
    for (; node >= 0; node = tree_.parents[node]) {
      const Transform local = Local(node, time);
      matrix = ToMatrix(local) * matrix;
      rotation = ToQuaternion(local.rotation.data()) * rotation;
    }
    return {matrix, rotation};
  }

 private:
  const NodeTree& tree_;
  std::multimap<uint32_t, const Track*> tracks_;
};

bool Places(const Track& track) {
  return track.property == AnimatedProperty::kTranslation ||
         track.property == AnimatedProperty::kRotation;
}

// The root, and the highest moving nodes that it does not carry, such as a rig's IK targets.
std::vector<uint32_t> FindTravellers(const NodeTree& tree, uint32_t root,
                                     const std::vector<Track>& tracks) {
  std::vector<bool> moves(tree.parents.size());
  for (const Track& track : tracks) {
    if (track.property == AnimatedProperty::kTranslation && track.Varies(kStill))
      moves[track.node] = true;
  }
  for (int32_t above = tree.parents[root]; above >= 0; above = tree.parents[above])
    moves[above] = false;
  moves[root] = true;
  std::vector<uint32_t> travellers;
  for (const uint32_t node : tree.TopDown()) {
    const bool is_carried = tree.parents[node] >= 0 && moves[tree.parents[node]];
    if (moves[node] && !is_carried) travellers.push_back(node);
    if (is_carried) moves[node] = true;
  }
  return travellers;
}

std::vector<float> TimesToSample(const std::vector<Track>& tracks) {
  std::vector<Track> lines;
  for (const Track& track : tracks) {
    if (!Places(track)) continue;
    Track& line = lines.emplace_back(Linearised(track, kStill));
    if (track.interpolation != Interpolation::kStep || !track.Varies(kStill)) continue;
    for (const float time : track.times) line.times.push_back(std::max(time - 1e-4F, 0.0F));
  }
  lines.push_back({.times = {0, 0}});
  std::vector<float> times = KeyTimes(lines);
  std::erase_if(times, [](float time) { return time < 0; });
  return times;
}

std::vector<float> WithShortSteps(const std::vector<float>& times) {
  std::vector<float> more = {times[0]};
  for (size_t i = 1; i < times.size(); ++i) {
    const double wanted = std::ceil((times[i] - times[i - 1]) / kLongestTurningStep - 0.01);
    const int steps =
        more.size() < kMostAddedKeys ? static_cast<int>(std::clamp(wanted, 1.0, 1e3)) : 1;
    for (int step = 1; step <= steps; ++step) {
      const float time =
          std::lerp(times[i - 1], times[i], static_cast<float>(step) / static_cast<float>(steps));
      if (time > more.back()) more.push_back(time);
    }
  }
  return more;
}

std::vector<RootKey> Follow(const Player& player, uint32_t root, const RootAxes& axes,
                            const std::vector<float>& times) {
  const auto [start, facing] = player.InModel(static_cast<int32_t>(root), times[0]);
  std::vector<RootKey> keys;
  double yaw = 0;
  for (const float time : times) {
    const auto [matrix, rotation] = player.InModel(static_cast<int32_t>(root), time);
    const glm::dquat turn = rotation * glm::conjugate(facing);
    // Upside down, as in a somersault, it faces no way at all.
    if (axes.yaw && turn.w * turn.w + turn.y * turn.y > 0.25)
      yaw += std::remainder(2 * std::atan2(turn.y, turn.w) - yaw, 2 * std::numbers::pi);
    const glm::dvec3 from(start[3]);
    const glm::dvec3 moved = (glm::dvec3(matrix[3]) - from) * glm::dvec3(axes.x, axes.y, axes.z);
    const glm::vec3 translation = moved + from - glm::angleAxis(yaw, kUp) * from;
    keys.push_back({time, {translation.x, translation.y, translation.z}, static_cast<float>(yaw)});
  }
  return keys;
}

// Its translation and its rotation.
std::array<Track, 2> WithoutMotion(const Player& player, const NodeTree& tree, uint32_t node,
                                   const std::vector<RootKey>& motion) {
  std::array<Track, 2> tracks = {
      Track{node, AnimatedProperty::kTranslation},
      Track{node, AnimatedProperty::kRotation, Interpolation::kLinear, 4}};
  for (const RootKey& key : motion) {
    const auto [x, y, z] = key.translation;
    const glm::dmat4 undo =
        glm::translate(glm::rotate(glm::dmat4(1), -double{key.yaw}, kUp), -glm::dvec3(x, y, z));
    const glm::dmat4 parent = player.InModel(tree.parents[node], key.time).first;
    const glm::dmat4 change =
        glm::determinant(parent) == 0 ? glm::dmat4(1) : glm::inverse(parent) * undo * parent;
    const Transform local = player.Local(node, key.time);
    const glm::vec3 place = change * ToMatrix(local)[3];
    const glm::quat turn =
        glm::normalize(glm::quat_cast(change) * ToQuaternion(local.rotation.data()));
    tracks[0].values.insert(tracks[0].values.end(), {place.x, place.y, place.z});
    tracks[1].values.insert(tracks[1].values.end(), {turn.x, turn.y, turn.z, turn.w});
    for (Track& track : tracks) track.times.push_back(key.time);
  }
  return tracks;
}

// Leaves out the keys on a straight line between their neighbours.
std::vector<RootKey> WithoutIdleKeys(const std::vector<RootKey>& keys) {
  constexpr size_t kLongestLine = 256;
  const auto is_on_line = [](const RootKey& key, const RootKey& from, const RootKey& to) {
    const float share = (key.time - from.time) / (to.time - from.time);
    float off = std::abs(std::lerp(from.yaw, to.yaw, share) - key.yaw);
    for (size_t c = 0; c < 3; ++c)
      off +=
          std::abs(std::lerp(from.translation[c], to.translation[c], share) - key.translation[c]);
    return off <= kStill;
  };
  std::vector<RootKey> kept = {keys[0]};
  for (size_t from = 0, i = 1; i < keys.size(); ++i) {
    if (i + 1 < keys.size() && i - from < kLongestLine &&
        std::all_of(&keys[from + 1], &keys[i + 1],
                    [&](const RootKey& key) { return is_on_line(key, keys[from], keys[i + 1]); }))
      continue;
    kept.push_back(keys[from = i]);
  }
  return kept;
}

}  // namespace

std::optional<uint32_t> FindMovingRoot(const NodeTree& tree, const std::vector<Track>& tracks) {
  const std::vector<uint32_t> order = tree.TopDown();
  std::vector<size_t> depths(tree.parents.size());
  for (const uint32_t node : order)
    depths[node] = tree.parents[node] < 0 ? 0 : depths[tree.parents[node]] + 1;
  // Of two at one depth, the hips carry more nodes than an IK target does.
  std::vector<int64_t> carried(tree.parents.size());
  for (auto node = order.rbegin(); node != order.rend(); ++node) {
    if (tree.parents[*node] >= 0) carried[tree.parents[*node]] += carried[*node] + 1;
  }
  const auto rank = [&](const Track& track) {
    return std::tuple(track.property, depths[track.node], -carried[track.node]);
  };
  const Track* best = nullptr;
  for (const Track& track : tracks) {
    if (Places(track) && (best == nullptr || rank(track) < rank(*best)) && track.Varies(kStill))
      best = &track;
  }
  return best == nullptr ? std::nullopt : std::optional(best->node);
}

std::vector<RootKey> TakeOutRootMotion(const NodeTree& tree, uint32_t root, const RootAxes& axes,
                                       std::vector<Track>& tracks) {
  const Player player(tree, tracks);
  const std::vector<float> times = TimesToSample(tracks);
  std::vector<RootKey> motion = Follow(player, root, axes, times);
  if (std::any_of(motion.begin(), motion.end(),
                  [](const RootKey& key) { return std::abs(key.yaw) > kStill; }))
    motion = Follow(player, root, axes, WithShortSteps(times));

  std::vector<Track> changed;
  std::vector<bool> is_changed(tree.parents.size());
  for (const uint32_t node : FindTravellers(tree, root, tracks)) {
    for (Track& track : WithoutMotion(player, tree, node, motion))
      changed.push_back(std::move(track));
    is_changed[node] = true;
  }
  std::erase_if(tracks,
                [&](const Track& track) { return is_changed[track.node] && Places(track); });
  tracks.insert(tracks.end(), changed.begin(), changed.end());
  return WithoutIdleKeys(motion);
}

}  // namespace content
