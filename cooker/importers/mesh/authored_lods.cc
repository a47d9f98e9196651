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
      if (!node.is_lod_group || node.children.empty()) continue;
      const std::vector<uint32_t> finest = TakeMeshesBelow(node.children[0]);
      // A tool hides all but the level that its camera would show.
      for (const uint32_t own : finest) plan_.roles[own].is_hidden = plan_.roles[group].is_hidden;
      for (size_t level = 1; level < node.children.size(); ++level) {
        const std::vector<uint32_t> coarser = TakeMeshesBelow(node.children[level]);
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
    if (!chains_.empty()) PlaceNodes();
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
  }

 private:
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

  void PlaceNodes() {
    places_.resize(model_.nodes.size());
    for (const uint32_t node : tree_.TopDown())
      places_[node] = (tree_.parents[node] < 0 ? glm::dmat4(1) : places_[tree_.parents[node]]) *
                      ToMatrix(tree_.rest[node]);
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
    if (said_.insert(fault).second)
      model_.diagnostics.push_back(
          {Severity::kWarning, "unusable-lod", "", Cat(NodeLabel(model_, node), " ", fault)});
  }

  SourceModel& model_;
  ModelPlan& plan_;
  const NodeTree tree_;
  std::vector<bool> is_taken_;
  std::vector<glm::dmat4> places_;
  Chains chains_;
  std::set<std::string> said_;
};

}  // namespace

void FindAuthoredLods(std::vector<NamedLevel> names, bool with_groups, SourceModel& model,
                      ModelPlan& plan) {
  LevelFinder finder(model, plan);
  if (with_groups) finder.AddGroups();
  finder.AddNames(std::move(names));
  finder.Finish();
}

}  // namespace content
