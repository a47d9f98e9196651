#include "cooker/importers/fbx/clips.h"

#include <algorithm>
#include <cmath>

#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/fbx/pose.h"
#include "cooker/importers/fbx/sampling.h"

namespace content::fbx {
namespace {

// Each is half of what docs/importing.md states, since only a few times between keys are tried.
constexpr double kMetresTolerance = 0.5e-4;
constexpr double kUnitsTolerance = 0.5e-3;
constexpr double kRadiansTolerance = glm::radians(0.025);
constexpr double kShareTolerance = 0.5e-3;

constexpr std::string_view kPercentProperty = "DeformPercent";

bool AreFinite(const auto& numbers) {
  return std::all_of(numbers.begin(), numbers.end(), [](float n) { return std::isfinite(n); });
}

absl::StatusOr<bool> NeedsHelper(uint32_t node, const Takes& takes, const Hierarchy& hierarchy,
                                 Document& document) {
  if (!hierarchy.nodes[node].undoes_parent_scale) return false;
  if (Motion(hierarchy, node, nullptr).Shears(0)) return true;
  for (const Take& take : takes.list) {
    const Motion motion(hierarchy, node, &take);
    RETURN_IF_ERROR(document.allowance.Take(motion.cost()));
    if (!motion.is_animated() || !motion.may_shear()) continue;
    ASSIGN_OR_RETURN(const std::vector<double> times,
                     Sampler(document, take).TimesOf(motion.curves()));
    RETURN_IF_ERROR(document.allowance.Take(times.size() * motion.cost()));
    for (size_t i = 0; i < times.size(); ++i) {
      if (motion.Shears(times[i]) ||
          (i > 0 && motion.Shears(std::lerp(times[i - 1], times[i], 0.43))))
        return true;
    }
  }
  return false;
}

class ClipReader {
 public:
  ClipReader(const Take& take, const Hierarchy& hierarchy, Document& document)
      : take_(take),
        hierarchy_(hierarchy),
        document_(document),
        sampler_(document, take),
        clip_{take.name} {}

  // `tolerance` is for its translation.
  absl::Status AddNode(uint32_t node, double tolerance) {
    const Motion motion(hierarchy_, node, &take_);
    RETURN_IF_ERROR(document_.allowance.Take(motion.cost()));
    if (!motion.is_animated()) return absl::OkStatus();
    std::vector<SampledChannel> channels = {
        {node, AnimatedProperty::kTranslation, 3, tolerance},
        {node, AnimatedProperty::kRotation, 4, kRadiansTolerance},
        {node, AnimatedProperty::kScale, 3, kShareTolerance}};
    const std::optional<uint32_t> helper = hierarchy_.nodes[node].helper;
    if (helper) {
      channels.push_back({*helper, AnimatedProperty::kTranslation, 3, tolerance});
      channels.push_back({*helper, AnimatedProperty::kScale, 3, kShareTolerance});
    }
    const auto evaluate = [&](double time, float* numbers) {
      const auto put = [&](const auto& values) {
        numbers = std::copy(values.begin(), values.end(), numbers);
      };
      const std::array<Pose, 2> poses = motion.At(time);
      const Transform own = ToTransform(poses[0]);
      put(own.translation);
      put(own.rotation);
      put(own.scale);
      if (!helper) return;
      put(ToTransform(poses[1]).translation);
      put(ToTransform(poses[1]).scale);
    };
    return sampler_.AddChannels(motion.curves(), motion.cost(), channels, evaluate, clip_);
  }

  absl::Status AddWeights(uint32_t node, const Shapes& shapes) {
    RETURN_IF_ERROR(document_.allowance.Take(shapes.targets.size() * sizeof(float)));
    std::vector<const Track*> tracks;
    std::vector<const Curve*> curves;
    for (const ShapeChannel& channel : shapes.channels) {
      const Track* track = tracks.emplace_back(take_.Find(channel.object, channel.property));
      for (const Curve* curve : track == nullptr ? std::vector<const Curve*>() : track->curves())
        curves.push_back(curve);
    }
    if (curves.empty()) return absl::OkStatus();
    const auto evaluate = [&](double time, float* weights) {
      for (size_t i = 0; i < tracks.size(); ++i) {
        const double rest = shapes.channels[i].percent;
        shapes.channels[i].SetWeights(
            tracks[i] == nullptr ? rest : tracks[i]->At(time, glm::dvec3(rest)).x, weights);
      }
    };
    return sampler_.AddChannels(
        curves, curves.size(),
        {{node, AnimatedProperty::kWeights, shapes.targets.size(), kShareTolerance}}, evaluate,
        clip_);
  }

  absl::Status AddTo(SourceModel& model) {
    for (const SourceChannel& channel : clip_.channels) {
      if (!AreFinite(*channel.values))
        return ContentError("invalid-animation",
                            Cat("a key of the node \"", Printable(model.nodes[channel.node].name),
                                "\" is NaN or infinite; delete it and export again"));
    }
    if (!clip_.channels.empty()) model.animations.push_back(std::move(clip_));
    return absl::OkStatus();
  }

 private:
  const Take& take_;
  const Hierarchy& hierarchy_;
  Document& document_;
  Sampler sampler_;
  SourceAnimation clip_;
};

// In the order of their names, since that of their addresses is by chance.
void ReportLeftOut(const Take& take, Document& document) {
  std::set<std::pair<std::string_view, std::string_view>> others;
  for (const auto& [animated, track] : take.tracks) {
    const auto& [object, property] = animated;
    if (!track.varies()) continue;
    const bool is_cooked =
        object->type == "Model"
            ? std::count(std::begin(kPartNames), std::end(kPartNames), property) > 0
            : object->kind == "BlendShapeChannel" && property == kPercentProperty;
    // Maya repeats each blend shape's curve on its mesh.
    if (!is_cooked && !(object->type == "Geometry" && object->kind == "Mesh"))
      others.emplace(property, object->name);
    for (const Curve* curve : track.curves()) {
      if (is_cooked && curve->has_velocity())
        document.left_out.Add("take", take.name,
                              "has tangents with a velocity, which was not applied; plot or bake "
                              "the animation on export");
    }
  }
  for (const auto& [property, name] : others)
    document.left_out.Add("animation of", Cat(name, name.empty() ? "" : ".", property),
                          "was left out, since a clip holds only transforms and blend shapes; "
                          "animate it in the engine");
}

}  // namespace

absl::Status PlaceNodes(const Takes& takes, Document& document, Hierarchy& hierarchy,
                        SourceModel& model) {
  const size_t count = hierarchy.nodes.size();
  for (uint32_t i = 0; i < count; ++i) {
    Node& node = hierarchy.nodes[i];
    ASSIGN_OR_RETURN(const bool needs_helper, NeedsHelper(i, takes, hierarchy, document));
    if (needs_helper) node.helper = model.nodes.size();
    const Motion rest(hierarchy, i, nullptr);
    RETURN_IF_ERROR(document.allowance.Take(rest.cost()));
    const auto [pose, helper] = rest.At(0);
    const Transform& placed = model.nodes[i].transform = ToTransform(pose);
    const Transform above = ToTransform(helper);
    if (!AreFinite(placed.translation) || !AreFinite(placed.rotation) || !AreFinite(placed.scale) ||
        !AreFinite(above.translation) || !AreFinite(above.scale))
      return ContentError(
          "invalid-transform",
          Cat("the node \"", Printable(model.nodes[i].name),
              "\" has a transform that is NaN or infinite; reset it and export again"));
    if (needs_helper)
      model.nodes.push_back({.name = Cat(model.nodes[i].name, " (parent scale)"),
                             .transform = above,
                             .children = {i},
                             .is_helper = true});
  }
  for (uint32_t i = 0; i < count; ++i) {
    for (uint32_t& child : model.nodes[i].children) {
      if (child < count) child = hierarchy.nodes[child].helper.value_or(child);
    }
  }
  return absl::OkStatus();
}

absl::Status ReadClips(const Takes& takes, const Hierarchy& hierarchy,
                       const std::map<uint32_t, Shapes>& shapes, Document& document,
                       SourceModel& model) {
  // How much larger each node's units are at rest than the file's.
  std::vector<double> scales;
  for (const Node& node : hierarchy.nodes) {
    const glm::dvec3 own = glm::abs(node.rest[kScale]);
    scales.push_back(std::clamp(
        (node.parent ? scales[*node.parent] : 1) * std::max({own.x, own.y, own.z}), 1e-6, 1e6));
  }
  const double tolerance = std::min(kMetresTolerance / document.metres_per_unit(), kUnitsTolerance);
  for (const Take& take : takes.list) {
    ClipReader reader(take, hierarchy, document);
    for (uint32_t i = 0; !take.tracks.empty() && i < hierarchy.nodes.size(); ++i) {
      const std::optional<uint32_t> parent = hierarchy.nodes[i].parent;
      RETURN_IF_ERROR(reader.AddNode(i, tolerance / (parent ? scales[*parent] : 1)));
    }
    for (const auto& [node, of_node] : shapes) RETURN_IF_ERROR(reader.AddWeights(node, of_node));
    RETURN_IF_ERROR(reader.AddTo(model));
    ReportLeftOut(take, document);
  }
  return absl::OkStatus();
}

}  // namespace content::fbx
