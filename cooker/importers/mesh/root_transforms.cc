#include "cooker/importers/mesh/root_transforms.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.h"
#include "cooker/importers/mesh/hierarchy.h"

namespace content {
namespace {

constexpr Axes kFromZUp = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};
constexpr double kClose = 1e-4;

// For the nodes at and below one root.
struct RootSpaces {
  Conversion nodes;
  Axes joints;
};
using Roots = std::map<uint32_t, RootSpaces>;

// How far up the node points a direction of its own space, from -1 to 1.
double Upness(const Conversion& conversion, const Transform& root, const Vector& direction) {
  const glm::dvec3 turned =
      ToQuaternion(root.rotation.data()) * glm::dvec3(direction.x, direction.y, direction.z);
  return (conversion.axes * Vector{turned.x, turned.y, turned.z}).y;
}

double MeanScale(const Transform& root) {
  return std::cbrt(std::abs(double{root.scale[0]} * root.scale[1] * root.scale[2]));
}

// Blender gives every root the same turn and scale on top of the artist's, unless "Apply
// Transform" was on. The roots vote on that.
bool UndoBlenders(const SourceModel& model, Roots& roots) {
  const Conversion file = roots.begin()->second.nodes;
  const double factor = 1 / model.metres_per_unit;
  const bool may_scale = factor > 2;
  double votes = 0;
  std::vector<double> shares;  // Of each root's scale: 0 if it is 1, and 1 if it is the factor.
  for (const auto& [node, spaces] : roots) {
    const Transform& root = model.nodes[node].transform;
    shares.push_back(
        may_scale ? std::clamp(std::log(MeanScale(root) + 1e-30) / std::log(factor), 0.0, 1.0) : 0);
    votes += Upness(file, root, {0, 0, 1}) - Upness(file, root, file.axes.Inverse().y) +
             (may_scale ? 2 * shares.back() - 1 : 0);
  }
  if (votes < -0.01) return false;
  std::sort(shares.begin(), shares.end());
  const bool is_scaled = shares[shares.size() / 2] > 0.25;
  for (auto& [node, spaces] : roots)
    spaces = {{file.scale * (is_scaled ? factor : 1), kFromZUp}, {}};
  return true;
}

// 1, unless the root's scale is that between two units.
double UnitScale(const Transform& root) {
  for (const double unit : {100.0, 1000.0, 0.0254, 2.54, 25.4, 0.3048, 30.48}) {
    for (const double scale : {unit, 1 / unit}) {
      if (std::all_of(root.scale.begin(), root.scale.end(),
                      [&](float own) { return std::abs(own / scale - 1) < kClose; }))
        return scale;
    }
  }
  return 1;
}

// 1 or -1 if the root stands its Z axis up or down, and otherwise 0.
int QuarterTurn(const Conversion& conversion, const Transform& root) {
  const double upness = Upness(conversion, root, conversion.axes.Inverse().z);
  return upness > 1 - kClose / 100 ? 1 : upness < kClose / 100 - 1 ? -1 : 0;
}

// A turn with no unit scale may be an artist's. It is an exporter's if all the roots have it.
void UndoOthers(const SourceModel& model, Roots& roots) {
  std::set<int> turns;
  for (const auto& [node, spaces] : roots) {
    // A skin takes no notice of its own node.
    if (!model.nodes[node].skin)
      turns.insert(QuarterTurn(spaces.nodes, model.nodes[node].transform));
  }
  for (auto& [node, spaces] : roots) {
    const Transform& root = model.nodes[node].transform;
    const double scale = UnitScale(root);
    const int turn = QuarterTurn(spaces.nodes, root);
    spaces.nodes.scale *= scale;
    if (turn != 0 && (scale != 1 || (turns.size() == 1 && model.exporter == Exporter::kOther)))
      spaces.nodes.axes = (turn > 0 ? kFromZUp : kFromZUp.Inverse()) * spaces.nodes.axes;
  }
}

std::optional<uint32_t> FindSharedBetweenSpaces(const SourceModel& model, const Spaces& spaces) {
  std::map<uint32_t, Conversion> meshes;
  std::map<uint32_t, Conversion> skins;
  for (uint32_t i = 0; i < spaces.size(); ++i) {
    const SourceNode& node = model.nodes[i];
    if (node.mesh &&
        (meshes.emplace(*node.mesh, spaces[i]).first->second != spaces[i] ||
         (node.skin && skins.emplace(*node.skin, spaces[i]).first->second != spaces[i])))
      return i;
  }
  return std::nullopt;
}

}  // namespace

Spaces SpacesWithoutRootTransforms(const Conversion& conversion, const ModelSettings& settings,
                                   SourceModel& model) {
  const NodeTree tree = TreeOf(model);
  const std::vector<bool> joints = FindJoints(model);
  std::vector<uint32_t> root_of(model.nodes.size());
  Roots roots;
  Roots lone_roots;  // Of cameras, lights and empties, which have no say.
  for (const uint32_t node : tree.TopDown()) {
    root_of[node] = tree.parents[node] < 0 ? node : root_of[tree.parents[node]];
    (model.nodes[node].mesh || joints[node] ? roots : lone_roots)[root_of[node]] = {
        conversion, conversion.axes};
  }
  if (roots.empty()) std::swap(roots, lone_roots);
  Spaces spaces(model.nodes.size(), conversion);
  if (roots.empty()) return spaces;

  if (model.exporter == Exporter::kBlenderFbx && settings.up_axis == UpAxis::kAsRecorded &&
      conversion.axes.Handedness() > 0 && UndoBlenders(model, roots)) {
    for (const auto& [node, unused] : lone_roots) roots.emplace(node, roots.begin()->second);
  } else {
    UndoOthers(model, roots);
  }
  for (size_t node = 0; node < spaces.size(); ++node) {
    const auto root = roots.find(root_of[node]);
    if (root == roots.end()) continue;
    spaces[node] = root->second.nodes;
    if (joints[node]) spaces[node].axes = root->second.joints;
  }
  const std::optional<uint32_t> shared = FindSharedBetweenSpaces(model, spaces);
  if (!shared) return spaces;
  model.diagnostics.push_back(
      {Severity::kNote, "setting-not-applied", "",
       Cat("bake_transforms changed nothing, since ", NodeLabel(model, *shared),
           " shares its mesh or skin with a node whose root has another scale or turn")});
  return Spaces(model.nodes.size(), conversion);
}

}  // namespace content
