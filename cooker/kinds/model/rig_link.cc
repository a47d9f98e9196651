#include "cooker/kinds/model/rig_link.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "base/archive.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/importers/mesh/shared_rig.h"
#include "cooker/link/reference_finder.h"
#include "format/scene.h"

namespace content {
namespace {

void Report(LinkContext& link, Diagnostic fault) {
  fault.message.insert(0, "in the setting skeleton: ");
  link.Report(std::move(fault));
}

// A rig comes from its own file alone. So no two models can wait for each other.
std::optional<std::string> WhyItCannotBeARig(LinkContext& link, ReferenceFinder& finder,
                                             const SourceSummary& owner) {
  const Kind* kind = link.kinds().Named(owner.importer);
  if (kind != nullptr && kind->method == Kind::Method::kEvaluate)
    return Cat(owner.path, " is no model's file; name the model that has the skin");
  const std::string further = Settings(link.kinds().settings(), owner.settings).Word("skeleton");
  if (further.empty() || finder.OwnerOf(further).value_or(SourceSummary{}).path == owner.path)
    return std::nullopt;
  return Cat(owner.path, " takes its own skeleton from ", further, "; name that one");
}

}  // namespace

RigLink::RigLink(LinkContext& link) : settings_(link.settings()) {
  const std::string& reference = link.settings().Word("skeleton");
  if (reference.empty()) return;
  ReferenceFinder finder(link);
  if (const std::optional<SourceSummary> owner = finder.OwnerOf(reference)) {
    // One rule may serve a character and its animations.
    if (owner->path == link.source().path) return;
    if (const std::optional<std::string> why = WhyItCannotBeARig(link, finder, *owner)) {
      Report(link, {Severity::kError, "wrong-type", "", *why});
      return;
    }
  }
  Target target = finder.Find(reference);
  const bool is_skeleton = target.handle && target.handle->type == AssetType::kSkeleton;
  if (auto fault =
          CheckTarget(reference, is_skeleton ? AssetType::kSkeleton : AssetType::kModel, target))
    Report(link, *std::move(fault));
  if (target.handle) Read(link, target);
}

void RigLink::Read(LinkContext& link, const Target& target) {
  const bool is_skeleton = target.handle->type == AssetType::kSkeleton;
  const VirtualPath path = VirtualPath::Trusted(
      is_skeleton ? WithoutExtension(DirName(target.path)) + ".model" : target.path);
  const absl::StatusOr<Model> model = DecodeModel(link.DescriptorOf(AssetKey::Of(path)));
  const absl::StatusOr<ModelNodes> companion =
      DecodeModelNodes(link.DescriptorOf(AssetKey::Of(CompanionPath(path))));
  if (!model.ok() || !companion.ok() || model->nodes.size() != companion->nodes.size())
    return Report(link, {Severity::kWarning, "missing-joint", "",
                         Cat("nothing was bound, as there is no ", path.str())});
  Rig rig;
  for (size_t i = 0; i < model->nodes.size(); ++i) {
    const NodeDetails& node = companion->nodes[i];
    rig.nodes.push_back({node.name, model->nodes[i].parent, model->nodes[i].transform});
    guids_.push_back(node.guid);
    if (!node.skin) continue;
    const AssetHandle& handle = companion->references.handles[node.skin->skeleton];
    if ((is_skeleton && handle != *target.handle) ||
        std::count(skeletons_.begin(), skeletons_.end(), handle) > 0)
      continue;
    const absl::StatusOr<Skeleton> skeleton = DecodeSkeleton(link.DescriptorOf(handle.key));
    if (!skeleton.ok() || skeleton->joints.size() != node.skin->nodes.size()) continue;
    Rig::Skin& skin = rig.skins.emplace_back(Rig::Skin{node.skin->nodes});
    for (const Joint& joint : skeleton->joints) skin.inverse_binds.push_back(joint.inverse_bind);
    skeletons_.push_back(handle);
  }
  settings_.Set(kRigSetting, {0, {absl::Base64Escape(Serialize(rig))}});
}

void RigLink::Bind(const JobResult& result, ProductBindings& bindings) const {
  for (size_t skin = 0; skin < skeletons_.size(); ++skin) {
    bindings.replaced[RigSkeletonPart(skin)] = skeletons_[skin];
    bindings.left_out.insert(RigSkeletonPart(skin));
  }
  for (const auto& [own, other] : FindRigNodes(result.findings)) {
    if (other < guids_.size()) bindings.node_guids[own] = guids_[other];
  }
}

std::optional<Rig> RigIn(const Settings& settings) {
  std::string bytes;
  const std::vector<std::string>& texts = settings.List(kRigSetting);
  return texts.size() == 1 && absl::Base64Unescape(texts[0], &bytes) ? Deserialize<Rig>(bytes)
                                                                     : std::nullopt;
}

}  // namespace content
