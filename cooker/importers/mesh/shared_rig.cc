#include "cooker/importers/mesh/shared_rig.h"

#include <algorithm>
#include <set>

#include "base/archive.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/importers/clip/track.h"
#include "cooker/importers/mesh/hierarchy.h"
#include "cooker/importers/mesh/rig_match.h"

namespace content {
namespace {

constexpr std::string_view kRigFinding = "rig ";
constexpr uint32_t kAbsent = UINT32_MAX;

bool IsSound(const Rig& rig) {
  for (int64_t i = 0; i < std::ssize(rig.nodes); ++i) {
    if (rig.nodes[i].parent < -1 || rig.nodes[i].parent >= i || !rig.nodes[i].rest.IsFinite())
      return false;
  }
  return std::all_of(rig.skins.begin(), rig.skins.end(), [&](const Rig::Skin& skin) {
    return !skin.nodes.empty() && skin.nodes.size() == skin.inverse_binds.size() &&
           *std::max_element(skin.nodes.begin(), skin.nodes.end()) < rig.nodes.size();
  });
}

class RigBinder {
 public:
  RigBinder(const Rig& rig, SourceModel& model, ModelPlan& plan, Draft& draft)
      : rig_(rig),
        model_(model),
        plan_(plan),
        draft_(draft),
        matches_(MatchRig(rig, model)),
        own_(rig.nodes.size(), kAbsent) {
    for (uint32_t node = 0; node < matches_.size(); ++node) {
      if (draft.nodes.GuidOf(node).empty()) matches_[node] = -1;
      if (matches_[node] >= 0) own_[matches_[node]] = node;
    }
  }

  RigBinding Bind() {
    if (std::count(own_.begin(), own_.end(), kAbsent) == std::ssize(own_)) {
      // A rule may give the setting to a character's props too.
      if (!model_.skins.empty() || !model_.animations.empty())
        model_.diagnostics.push_back({Severity::kWarning, "missing-joint", "",
                                      "none of its nodes has the name of one in the skeleton, so "
                                      "nothing was bound; check the setting skeleton"});
      return binding_;
    }
    ReportRigDifferences(rig_, matches_, model_);
    for (SourceAnimation& animation : model_.animations) HoldOwnRest(animation);
    if (!model_.animations.empty() && !rig_.skins.empty())
      binding_.of_clips = SkeletonPart(FullestSkin());
    for (uint32_t skin = 0; skin < model_.skins.size(); ++skin) BindSkin(skin);

    std::map<uint32_t, uint32_t> bound;
    for (uint32_t other = 0; other < own_.size(); ++other) {
      if (own_[other] == kAbsent) continue;
      model_.nodes[own_[other]].name = rig_.nodes[other].name;
      bound[draft_.nodes.numbers[own_[other]] - 1] = other;
    }
    draft_.result.findings.push_back(Cat(kRigFinding, Serialize(bound)));
    return binding_;
  }

 private:
  void HoldOwnRest(SourceAnimation& animation) const {
    if (animation.channels.empty()) return;
    std::set<std::pair<uint32_t, AnimatedProperty>> animated;
    for (const SourceChannel& channel : animation.channels)
      animated.emplace(channel.node, channel.property);
    const auto start = std::make_shared<const std::vector<float>>(1, 0.0F);
    for (uint32_t node = 0; node < matches_.size(); ++node) {
      if (matches_[node] < 0) continue;
      const auto hold = [&](AnimatedProperty property, const auto& own, const auto& other) {
        const Track shape{.property = property, .components = static_cast<uint32_t>(own.size())};
        if (!animated.contains({node, property}) && shape.Distance(own.data(), other.data()) > 1e-6)
          animation.channels.push_back(
              {node, property, Interpolation::kLinear, shape.components, start,
               std::make_shared<const std::vector<float>>(own.begin(), own.end())});
      };
      const Transform& own = model_.nodes[node].transform;
      const Transform& other = rig_.nodes[matches_[node]].rest;
      hold(AnimatedProperty::kTranslation, own.translation, other.translation);
      hold(AnimatedProperty::kRotation, own.rotation, other.rotation);
      hold(AnimatedProperty::kScale, own.scale, other.scale);
    }
  }

  size_t FullestSkin() const {
    const auto shared = [&](const Rig::Skin& skin) {
      return std::count_if(skin.nodes.begin(), skin.nodes.end(),
                           [&](uint32_t node) { return own_[node] != kAbsent; });
    };
    return std::max_element(
               rig_.skins.begin(), rig_.skins.end(),
               [&](const Rig::Skin& a, const Rig::Skin& b) { return shared(a) < shared(b); }) -
           rig_.skins.begin();
  }

  AssetHandle SkeletonPart(size_t skin) {
    const auto [entry, is_new] = parts_.try_emplace(skin);
    if (is_new) {
      const std::string name =
          draft_.names.Claim({{WithoutExtension(RigSkeletonPart(skin)), "", ".skeleton"}})[0].file;
      entry->second =
          draft_.AddPart(AssetType::kSkeleton, {{name}, EncodeSkeleton({.joints = {{}}})});
    }
    return entry->second;
  }

  // The meshes of the skin, unless one of them has another skin too.
  std::optional<std::set<uint32_t>> MeshesOf(uint32_t skin) const {
    std::set<uint32_t> meshes;
    for (const SourceNode& node : model_.nodes) {
      if (node.mesh && node.skin == skin) meshes.insert(*node.mesh);
    }
    for (const SourceNode& node : model_.nodes) {
      if (node.mesh && node.skin != skin && meshes.contains(*node.mesh)) return std::nullopt;
    }
    return meshes;
  }

  std::set<uint32_t> JointsUsed(const std::set<uint32_t>& meshes) const {
    std::set<uint32_t> used;
    for (const uint32_t mesh : meshes) {
      used.merge(JointsUsedBy(model_, model_.meshes[mesh]));
      for (const AuthoredLevel& level : plan_.meshes[mesh].levels) {
        for (const uint32_t joint : JointsUsedBy(model_, model_.meshes[level.mesh]))
          used.insert(level.refit.joints.at(joint));
      }
    }
    return used;
  }

  void BindSkin(uint32_t skin) {
    SourceSkin& own = model_.skins[skin];
    const std::optional<std::set<uint32_t>> meshes = MeshesOf(skin);
    if (meshes && meshes->empty()) own.joints.clear();
    if (own.joints.empty()) return;
    const std::set<uint32_t> used = JointsUsed(meshes.value_or(std::set<uint32_t>()));
    for (size_t i = 0; meshes && i < rig_.skins.size(); ++i) {
      SourceSkin other{own.name, {}, rig_.skins[i].inverse_binds};
      for (const uint32_t node : rig_.skins[i].nodes) other.joints.push_back(own_[node]);
      const std::optional<Refit> refit = FitToSkin(own, used, other);
      if (!refit) continue;
      for (const uint32_t mesh : *meshes) plan_.meshes[mesh].refit = *refit;
      for (size_t joint = 0; joint < other.joints.size(); ++joint)
        other.joints[joint] = NodeFor(rig_.skins[i].nodes[joint]);
      own = std::move(other);
      binding_.skeletons[skin] = SkeletonPart(i);
      return;
    }
    model_.diagnostics.push_back(
        {Severity::kNote, "other-bind-pose", "",
         Cat("the skin \"", Printable(own.name),
             "\" was bound in another pose or to other joints than the "
             "skeleton, so it keeps a skeleton asset of its own; the same clips move both")});
  }

  uint32_t NodeFor(uint32_t other) {
    std::vector<uint32_t> missing;
    for (int64_t at = other; at >= 0 && own_[at] == kAbsent; at = rig_.nodes[at].parent)
      missing.push_back(at);
    for (auto next = missing.rbegin(); next != missing.rend(); ++next) {
      const Rig::Node& node = rig_.nodes[*next];
      own_[*next] = model_.nodes.size();
      if (node.parent >= 0) model_.nodes[own_[node.parent]].children.push_back(own_[*next]);
      model_.nodes.push_back({node.name, node.rest});
      draft_.nodes.list.push_back({Cat("/rig/", *next)});
      draft_.nodes.numbers.resize(model_.nodes.size());
      draft_.nodes.numbers.back() = draft_.nodes.list.size();
    }
    return own_[other];
  }

  const Rig& rig_;
  SourceModel& model_;
  ModelPlan& plan_;
  Draft& draft_;
  std::vector<int32_t> matches_;
  std::vector<uint32_t> own_;  // For each of the rig's nodes.
  std::map<size_t, AssetHandle> parts_;
  RigBinding binding_;
};

}  // namespace

absl::StatusOr<RigBinding> BindToRig(const Rig& rig, SourceModel& model, ModelPlan& plan,
                                     Draft& draft) {
  if (!IsSound(rig)) return ContentError("invalid-setting", "the skeleton's nodes form no trees");
  return RigBinder(rig, model, plan, draft).Bind();
}

std::string RigSkeletonPart(size_t skin) { return Cat("~rig", skin, ".skeleton"); }

std::map<uint32_t, uint32_t> FindRigNodes(const std::vector<std::string>& findings) {
  using Bound = std::map<uint32_t, uint32_t>;
  for (const std::string_view finding : findings) {
    if (finding.starts_with(kRigFinding))
      return Deserialize<Bound>(finding.substr(kRigFinding.size())).value_or(Bound());
  }
  return {};
}

}  // namespace content
