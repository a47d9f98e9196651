#include "cooker/importers/mesh/rig_match.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "cooker/importers/mesh/hierarchy.h"
#include "cooker/importers/mesh/part_names.h"

namespace content {
namespace {

std::string KeyOf(std::string_view name) { return FoldCase(WithoutNamespace(CleanName(name, ""))); }

std::vector<bool> JointsOf(const Rig& rig) {
  std::vector<bool> joints(rig.nodes.size());
  for (const Rig::Skin& skin : rig.skins) {
    for (const uint32_t node : skin.nodes) joints[node] = true;
  }
  return joints;
}

std::vector<bool> FindAnimated(const SourceModel& model) {
  std::vector<bool> animated(model.nodes.size());
  for (const SourceAnimation& animation : model.animations) {
    for (const SourceChannel& channel : animation.channels) animated[channel.node] = true;
  }
  return animated;
}

NodeTree TreeOf(const Rig& rig) {
  NodeTree tree;
  for (const Rig::Node& node : rig.nodes) {
    tree.parents.push_back(node.parent);
    tree.rest.push_back(node.rest);
  }
  return tree;
}

// Where a node hangs at rest.
struct Hanging {
  int32_t above = -1;       // The nearest node above it that has a match.
  glm::dmat4 between{1};    // From its parent's space to that one's.
  double parent_scale = 1;  // In the model's space.
};

std::vector<Hanging> HangingsOf(const NodeTree& tree, const std::vector<bool>& is_matched) {
  std::vector<Hanging> hangings(tree.parents.size());
  for (const uint32_t node : tree.TopDown()) {
    const int32_t parent = tree.parents[node];
    if (parent < 0) continue;
    const glm::dmat4 local = ToMatrix(tree.rest[parent]);
    const Hanging& up = hangings[parent];
    hangings[node] = is_matched[parent] ? Hanging{parent} : Hanging{up.above, up.between * local};
    hangings[node].parent_scale = up.parent_scale * glm::length(local[0]);
  }
  return hangings;
}

bool AreAlike(const glm::dmat4& a, const glm::dmat4& b) {
  return glm::length(a[0] - b[0]) + glm::length(a[1] - b[1]) + glm::length(a[2] - b[2]) +
             glm::length(a[3] - b[3]) <
         1e-3;
}

void Say(Severity severity, std::string code, std::string message, SourceModel& model) {
  model.diagnostics.push_back({severity, std::move(code), "", std::move(message)});
}

void ReportMissing(const Rig& rig, const std::vector<int32_t>& matches,
                   const std::vector<bool>& is_taken, SourceModel& model) {
  const std::vector<bool> joints = FindJoints(model);
  const std::vector<bool> animated = FindAnimated(model);
  std::vector<std::string> extra;
  for (size_t i = 0; i < matches.size(); ++i) {
    const SourceNode& node = model.nodes[i];
    // Exporters add these to give the last bone of a chain its length.
    const bool is_tip = node.children.empty() && FoldCase(node.name).ends_with("_end");
    if (matches[i] < 0 && (joints[i] || animated[i]) && !is_tip)
      extra.push_back(Printable(node.name));
  }
  if (!extra.empty())
    Say(Severity::kWarning, "missing-joint",
        Cat("the skeleton lacks ", SomeOf(extra),
            ", so clips move nothing there; rename or add them, or name them in skip_nodes"),
        model);
  const std::vector<bool> rig_joints = JointsOf(rig);
  std::vector<std::string> absent;
  for (size_t i = 0; i < rig.nodes.size() && !model.animations.empty(); ++i) {
    if (rig_joints[i] && !is_taken[i] && !FoldCase(rig.nodes[i].name).ends_with("_end"))
      absent.push_back(Printable(rig.nodes[i].name));
  }
  if (!absent.empty())
    Say(Severity::kNote, "missing-joint",
        Cat("the file lacks the skeleton's ", SomeOf(absent), ", which its clips leave at rest"),
        model);
}

// A file may be saved in any pose. Only if all its joints are where the rig's are does a turn of
// one show that its axes differ.
bool HasOtherRoll(const Rig& rig, const std::vector<int32_t>& matches, const SourceModel& model) {
  const std::vector<glm::dmat4> own = TreeOf(model).RestPlaces();
  const std::vector<glm::dmat4> others = TreeOf(rig).RestPlaces();
  const std::vector<bool> joints = JointsOf(rig);
  bool is_turned = false;
  for (size_t i = 0; i < matches.size(); ++i) {
    if (matches[i] < 0 || !joints[matches[i]]) continue;
    const glm::dmat4& other = others[matches[i]];
    if (glm::length(own[i][3] - other[3]) > 1e-3) return false;
    for (const int axis : {0, 1, 2})
      is_turned |= glm::dot(glm::normalize(own[i][axis]), glm::normalize(other[axis])) < 0.75;
  }
  return is_turned;
}

}  // namespace

std::vector<int32_t> MatchRig(const Rig& rig, const SourceModel& model) {
  constexpr size_t kMostNamesakes = 64;
  std::map<std::string, std::vector<int32_t>> by_name;
  for (int32_t i = 0; i < std::ssize(rig.nodes); ++i) {
    std::vector<int32_t>& namesakes = by_name[KeyOf(rig.nodes[i].name)];
    if (!rig.nodes[i].name.empty() && namesakes.size() < kMostNamesakes) namesakes.push_back(i);
  }
  const NodeTree tree = TreeOf(model);
  const std::vector<uint32_t> order = tree.TopDown();
  const std::vector<bool> joints = FindJoints(model);
  const std::vector<bool> rig_joints = JointsOf(rig);
  const std::vector<bool> animated = FindAnimated(model);
  std::vector<int32_t> matches(model.nodes.size(), -1);
  std::vector<bool> is_taken(rig.nodes.size());
  for (const uint32_t node : order) {
    if (model.nodes[node].mesh && !animated[node]) continue;
    const int32_t parent = tree.parents[node] < 0 ? -1 : matches[tree.parents[node]];
    // A mesh or an armature may have a bone's name.
    const auto rank = [&](int32_t other) {
      return std::tuple(!is_taken[other], rig.nodes[other].parent == parent,
                        rig_joints[other] == joints[node],
                        rig.nodes[other].name == model.nodes[node].name);
    };
    const std::vector<int32_t>& namesakes = by_name[KeyOf(model.nodes[node].name)];
    const auto best = std::max_element(namesakes.begin(), namesakes.end(),
                                       [&](int32_t a, int32_t b) { return rank(a) < rank(b); });
    if (best == namesakes.end() || is_taken[*best] || (model.nodes[node].mesh && rig_joints[*best]))
      continue;
    is_taken[matches[node] = *best] = true;
  }
  // The object that holds the bones often has another name in each file.
  for (auto node = order.rbegin(); node != order.rend(); ++node) {
    const int32_t own = tree.parents[*node];
    const int32_t other = matches[*node] < 0 ? -1 : rig.nodes[matches[*node]].parent;
    if (own >= 0 && other >= 0 && matches[own] < 0 && !is_taken[other] && !joints[own] &&
        !rig_joints[other] && !model.nodes[own].mesh && !rig.nodes[other].name.empty())
      is_taken[matches[own] = other] = true;
  }
  return matches;
}

void ReportRigDifferences(const Rig& rig, const std::vector<int32_t>& matches, SourceModel& model) {
  std::vector<bool> is_matched(matches.size());
  std::vector<bool> is_taken(rig.nodes.size());
  for (size_t i = 0; i < matches.size(); ++i) {
    if (matches[i] >= 0) is_taken[matches[i]] = is_matched[i] = true;
  }
  ReportMissing(rig, matches, is_taken, model);

  const std::vector<Hanging> own = HangingsOf(TreeOf(model), is_matched);
  const std::vector<Hanging> others = HangingsOf(TreeOf(rig), is_taken);
  const std::vector<bool> rig_joints = JointsOf(rig);
  std::vector<std::string> moved;
  int64_t resized = 0;  // These two count the joints that are, less those that are not.
  int64_t turned = 0;
  for (size_t i = 0; i < matches.size(); ++i) {
    if (matches[i] < 0) continue;
    const Hanging& other = others[matches[i]];
    const int32_t parent = rig.nodes[matches[i]].parent;
    const bool skips_a_joint = parent >= 0 && rig_joints[parent] && !is_taken[parent];
    if ((own[i].above < 0 ? -1 : matches[own[i].above]) != other.above || skips_a_joint ||
        !AreAlike(own[i].between, other.between))
      moved.push_back(Printable(model.nodes[i].name));
    if (!rig_joints[matches[i]]) continue;
    const glm::dvec3 a(ToMatrix(model.nodes[i].transform)[3]);
    const glm::dvec3 b(ToMatrix(rig.nodes[matches[i]].rest)[3]);
    const auto differ = [](double x, double y, double times) {
      return x > times * y || y > times * x;
    };
    const bool has_length = glm::length(a) * glm::length(b) > 1e-12;
    resized += differ(own[i].parent_scale, other.parent_scale, 2) ||
                       (has_length && differ(glm::length(a), glm::length(b), 4))
                   ? 1
                   : -1;
    if (const double lengths = glm::length(a) * glm::length(b); lengths > 1e-12)
      turned += glm::dot(a, b) < lengths / 2 ? 1 : -1;
  }
  if (!moved.empty())
    Say(Severity::kWarning, "other-hierarchy",
        Cat("the skeleton has other parents for ", SomeOf(moved),
            ", so clips put them in the wrong place; export both from one rig"),
        model);
  if (resized > 0 || turned > 0 || HasOtherRoll(rig, matches, model))
    Say(Severity::kWarning, "other-hierarchy",
        Cat("its joints have ", resized > 0 ? "another scale" : "other axes",
            " than the skeleton's, so clips distort the skin; export both alike, and give both the "
            "same bake_transforms"),
        model);
}

}  // namespace content
