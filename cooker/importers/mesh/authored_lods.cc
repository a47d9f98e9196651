#include "cooker/importers/mesh/authored_lods.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "cooker/importers/mesh/hierarchy.h"

namespace content {
namespace {

// By the node of the finest level, those of the others in order.
using Chains = std::map<uint32_t, std::vector<uint32_t>>;

class LevelFinder {
 public:
  LevelFinder(SourceModel& model, ModelPlan& plan)
      : model_(model), plan_(plan), tree_(TreeOf(model)), is_taken_(model.nodes.size()) {}

  void AddGroups() {
    for (const uint32_t group : tree_.TopDown()) {
      const SourceNode& node = model_.nodes[group];
      if (node.is_lod_group && !node.children.empty())
        AddGroup(node.children, plan_.roles[group].is_hidden);
    }
  }

  // Meshes below them that have levels in their own names have been seen to.
  void AddNamedGroups(const std::vector<NamedLevel>& names) {
    for (const auto& [finest, coarser] : chains_) {
      is_taken_[finest] = true;
      for (const uint32_t node : coarser) is_taken_[node] = true;
    }
    std::map<std::pair<std::string, int64_t>, std::map<int, uint32_t>> groups;
    for (const auto& [node, level, stem] : names)
      groups[{stem, tree_.parents[node]}].emplace(level, node);
    for (const auto& [place, by_level] : groups) {
      std::vector<uint32_t> levels;
      for (const auto& [level, node] : by_level) levels.push_back(node);
      if (levels.size() > 1) AddGroup(levels, false);
    }
  }

  // The finest is the level's sibling or parent, or else the only node of that stem.
  void AddNames(std::vector<NamedLevel> names) {
    std::stable_sort(names.begin(), names.end(),
                     [](const NamedLevel& a, const NamedLevel& b) { return a.level < b.level; });
    if (names.empty() || names.back().level == 0) return;
    std::map<std::string, std::vector<uint32_t>> by_stem;
    std::map<std::pair<std::string, int64_t>, uint32_t> by_place;
    for (const auto& [node, level, stem] : names) {
      if (is_taken_[node]) continue;
      const auto near = by_place.find({stem, tree_.parents[node]});
      if (level > 0 && (near != by_place.end() || by_stem[stem].size() == 1)) {
        chains_[near != by_place.end() ? near->second : by_stem[stem][0]].push_back(node);
        continue;
      }
      if (level > 0)
        Say(node, "is drawn as it is, since no one node has its name without the level");
      by_stem[stem].push_back(node);
      by_place.try_emplace({stem, tree_.parents[node]}, node);
      by_place.try_emplace({stem, node}, node);
    }
  }

  void Finish() {
    if (!chains_.empty()) places_ = tree_.RestPlaces();
    std::set<uint32_t> planned;
    for (const auto& [finest, coarser] : chains_) {
      const uint32_t mesh = *model_.nodes[finest].mesh;
      // Each instance of a mesh may bring the same levels.
      const bool is_first = planned.insert(mesh).second;
      std::vector<AuthoredLevel>& levels = plan_.meshes[mesh].levels;
      for (const uint32_t node : coarser) {
        const uint32_t own = *model_.nodes[node].mesh;
        if (!is_first &&
            std::none_of(levels.begin(), levels.end(),
                         [&](const AuthoredLevel& level) { return level.mesh == own; })) {
          Refuse(node, "another node gives the same mesh other levels");
          continue;
        }
        std::optional<Refit> refit = Fit(node, finest);
        if (!refit) continue;
        if (is_first) levels.push_back({own, *std::move(refit)});
        model_.nodes[node].mesh.reset();
        plan_.roles[node].is_hidden = false;
      }
    }
    for (const auto& [fault, nodes] : faults_)
      model_.diagnostics.push_back(
          {Severity::kWarning, "unusable-lod", "",
           Cat(nodes[0], " ", fault,
               nodes.size() > 1 ? Cat("; the same for ", SomeOf({nodes.begin() + 1, nodes.end()}))
                                : "")});
  }

 private:
  void AddGroup(const std::vector<uint32_t>& levels, bool is_hidden) {
    const std::vector<uint32_t> finest = TakeMeshesBelow(levels[0]);
    // A tool hides all but the level that its camera would show.
    for (const uint32_t own : finest) plan_.roles[own].is_hidden = is_hidden;
    for (size_t level = 1; level < levels.size(); ++level) {
      const std::vector<uint32_t> coarser = TakeMeshesBelow(levels[level]);
      for (size_t i = 0; i < coarser.size(); ++i) {
        if (coarser.size() == finest.size()) {
          chains_[finest[i]].push_back(coarser[i]);
        } else {
          Refuse(coarser[i],
                 "its level of the LOD group has another count of meshes than the first");
        }
      }
    }
  }

  // The corners of its box in the model's space.
  std::array<glm::dvec3, 2> BoxOf(uint32_t node) const {
    std::array box = {glm::dvec3(INFINITY), glm::dvec3(-INFINITY)};
    for (const SourcePrimitive& primitive : model_.meshes[*model_.nodes[node].mesh].primitives) {
      const SourceGeometry& geometry = model_.geometries[primitive.geometry];
      for (const size_t index : geometry.indices) {
        const float* at = &(*geometry.attributes[0].values)[3 * index];
        const glm::dvec3 point(places_[node] * glm::dvec4(at[0], at[1], at[2], 1));
        box = {glm::min(box[0], point), glm::max(box[1], point)};
      }
    }
    return box;
  }

  bool LiesApart(uint32_t node, uint32_t finest) const {
    const auto [low, high] = BoxOf(finest);
    const auto [own_low, own_high] = BoxOf(node);
    return glm::length(glm::max(glm::max(own_low - high, low - own_high), 0.0)) >
           glm::length(high - low) / 100;
  }

  std::vector<uint32_t> TakeMeshesBelow(uint32_t top) {
    std::vector<uint32_t> found;
    for (std::vector<uint32_t> pending = {top}; !pending.empty();) {
      const uint32_t node = pending.back();
      pending.pop_back();
      if (is_taken_[node]) continue;
      is_taken_[node] = true;
      if (model_.nodes[node].mesh) found.push_back(node);
      pending.insert(pending.end(), model_.nodes[node].children.rbegin(),
                     model_.nodes[node].children.rend());
    }
    return found;
  }

  bool IsOfTriangles(const SourceNode& node) const {
    const std::vector<SourcePrimitive>& primitives = model_.meshes[*node.mesh].primitives;
    return !primitives.empty() &&
           std::all_of(primitives.begin(), primitives.end(), [&](const SourcePrimitive& primitive) {
             return model_.geometries[primitive.geometry].topology == Topology::kTriangles;
           });
  }

  std::optional<Refit> Fit(uint32_t node, uint32_t finest) {
    const SourceNode& own = model_.nodes[node];
    const SourceNode& other = model_.nodes[finest];
    if (!IsOfTriangles(own) || !IsOfTriangles(other))
      return Refuse(node, "one of the two is not all triangles");
    if (own.skin.has_value() != other.skin.has_value())
      return Refuse(node, "only one of the two has a skin");
    if (!own.skin) {
      if (LiesApart(node, finest))
        Say(node,
            "lies beside the finest level, so it would jump when it is shown; put the levels in "
            "one place");
      Refit refit;
      refit.SetMatrix(glm::inverse(places_[finest]) * places_[node]);
      return refit;
    }
    std::optional<Refit> refit =
        FitToSkin(model_.skins[*own.skin], JointsUsedBy(model_, model_.meshes[*own.mesh]),
                  model_.skins[*other.skin]);
    return refit ? refit : Refuse(node, "the two were bound to other joints, or in other poses");
  }

  std::nullopt_t Refuse(uint32_t node, std::string_view why) {
    plan_.roles[node].is_hidden = true;
    Say(node, Cat("is hidden and is no level of the finest mesh, since ", why));
    return std::nullopt;
  }

  void Say(uint32_t node, const std::string& fault) {
    faults_[fault].push_back(NodeLabel(model_, node));
  }

  SourceModel& model_;
  ModelPlan& plan_;
  const NodeTree tree_;
  std::vector<bool> is_taken_;
  std::vector<glm::dmat4> places_;
  Chains chains_;
  std::map<std::string, std::vector<std::string>> faults_;  // With the nodes that have each.
};

}  // namespace

void FindAuthoredLods(std::vector<NamedLevel> names, bool with_groups, SourceModel& model,
                      ModelPlan& plan) {
  LevelFinder finder(model, plan);
  if (with_groups) finder.AddGroups();
  const auto empties = std::stable_partition(
      names.begin(), names.end(),
      [&](const NamedLevel& name) { return model.nodes[name.node].mesh.has_value(); });
  finder.AddNames({names.begin(), empties});
  finder.AddNamedGroups({empties, names.end()});
  finder.Finish();
}

}  // namespace content
