#include "contentctl/shipper.h"

#include <algorithm>
#include <set>

#include "base/parallel.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/contract/products.h"
#include "cooker/kinds/all_kinds.h"
#include "cooker/kinds/image/image_kind.h"
#include "cooker/project/project.h"

namespace content {
namespace {

std::string WithoutMeta(const std::string& path) {
  return path.ends_with(kMetaExtension) ? WithoutExtension(path) : path;
}

// In a mod, only the base's assets know no source.
bool IsOwn(const AssetInfo& asset) { return !asset.source.empty(); }

}  // namespace

struct Shipper::Choice {
  AssetNames only;
  AssetNames except;
  std::vector<AssetInfo> assets;
  std::set<std::string> sources;  // Of those.
};

absl::StatusOr<Shipper> Shipper::Cook(const Arguments& arguments) {
  Shipper shipper;
  std::unique_ptr<Session>& session = shipper.content_.session;
  ASSIGN_OR_RETURN(session, Session::Open(arguments, Session::Need::kWriting));
  ASSIGN_OR_RETURN(
      ProjectState state,
      session->Cook({.frozen = arguments.frozen, .jobs = arguments.jobs, .hash_everything = true}));
  ASSIGN_OR_RETURN(const std::shared_ptr<Container> root, session->client().Open(state.generation));
  ASSIGN_OR_RETURN(shipper.config_, session->GetConfig());
  ASSIGN_OR_RETURN(Listing all, root->ListAll());
  shipper.content_.resolver.Add({.container = root});
  shipper.diagnostics_ = std::move(state.report.diagnostics);
  shipper.profile_ = BaseName(state.root);
  shipper.all_ = std::move(all.assets);
  const size_t configured = shipper.config_.total_limits.threads;
  shipper.threads_ = arguments.jobs != 0 ? arguments.jobs
                     : configured != 0   ? configured
                                         : CoreCount();
  return shipper;
}

absl::StatusOr<Shipper::Choice> Shipper::Choose(const PakSettings& pak, Purpose purpose,
                                                bool with_base) const {
  Choice choice;
  const bool as_typed = purpose != Purpose::kConfiguredPak;
  ASSIGN_OR_RETURN(choice.only, AssetNames::Of(content_, pak.only, as_typed));
  ASSIGN_OR_RETURN(choice.except, AssetNames::Of(content_, pak.except, as_typed));
  if (const auto idle = choice.only.FindIdle(all_); !idle.empty()) return idle[0];
  // A slip here would ship what must not be. A source that has never cooked has no asset yet.
  std::vector<AssetInfo> known = all_;
  const Project project("", config_, AllKinds());
  for (const Diagnostic& diagnostic : diagnostics_) {
    if (const std::optional<SourceKind> kind = project.Classify(WithoutMeta(diagnostic.source)))
      known.push_back({.path = VirtualPath::Trusted(kind->plain_name()),
                       .source = WithoutMeta(diagnostic.source)});
  }
  if (const auto idle = choice.except.FindIdle(known); !idle.empty())
    return absl::NotFoundError(Cat("in what to leave out: ", std::string(idle[0].message())));

  // A source's parts go with its main asset, unless something else needs them.
  std::set<std::string> excepted_sources;
  for (const AssetInfo& asset : all_) {
    const bool is_main =
        Extension(DirName(asset.path.str())) != ".parts" && asset.type != AssetType::kModelNodes;
    if (is_main && IsOwn(asset) && choice.except.Matches(asset))
      excepted_sources.insert(asset.source);
  }
  for (const AssetInfo& asset : all_) {
    const bool is_wanted = (choice.only.empty() || choice.only.Matches(asset)) &&
                           !excepted_sources.contains(asset.source);
    if (!(IsOwn(asset) ? is_wanted && !choice.except.Matches(asset) : with_base)) continue;
    choice.assets.push_back(asset);
    choice.sources.insert(asset.source);
  }
  return choice;
}

// Where an asset has the fallback texture, any failing image bears on it too.
Diagnostics Shipper::Relevant(const Choice& choice, const Shipment& shipment) const {
  Diagnostics diagnostics = diagnostics_;
  if (choice.only.empty() && choice.except.empty()) return diagnostics;
  std::set<std::string> sources = {kConfigFileName};
  bool has_fallback = false;
  for (const ShippedAsset& asset : shipment.assets) {
    sources.insert(asset.info.source);
    has_fallback |= BaseName(asset.info.path.str()) == kMissingTextureName;
  }
  const Project project("", config_, AllKinds());
  std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
    const std::string source = WithoutMeta(diagnostic.source);
    if (sources.contains(source)) return false;
    if (has_fallback && AllKinds().ForExtensionOf(source) == AllKinds().Named(kImageKind))
      return false;
    // A source that has never cooked has no asset to be chosen by.
    const std::string main = project.Classify(source).value_or(SourceKind{}).plain_name();
    return choice.except.MatchesSource(source, main) ||
           !(choice.only.empty() || choice.only.MatchesSource(source, main));
  });
  // What it names is not in the root as it should be.
  for (Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.code == "failing-reference") diagnostic.severity = Severity::kError;
  }
  return diagnostics;
}

// A DLC leaves the base's copies as they are, and a patch those in the DLC that it leaves out.
absl::Status Shipper::CheckCopies(const PakSettings& pak, const Stack& base,
                                  const Shipment& shipment, Diagnostics& diagnostics) const {
  const bool is_patch = shipment.layer.kind == LayerRecord::Kind::kPatch;
  const auto report = [&](const std::string& message) {
    diagnostics.push_back(
        {Severity::kWarning, "flattened-in-base", pak.path,
         message + (is_patch ? "; if you have released a DLC with any of those, pack it again"
                             : "; choose those too, or pack a patch")});
  };
  if (!is_patch) return FindOutdatedCopies(root(), base, shipment, base, base.assets(), report);
  std::vector<AssetInfo> left_out;
  std::copy_if(all_.begin(), all_.end(), std::back_inserter(left_out), [&](const AssetInfo& asset) {
    return base.AssetOf(asset.key) == nullptr && !(pak.only.empty() && pak.except.empty());
  });
  return FindOutdatedCopies(root(), base, shipment, root(), left_out, report);
}

absl::Status Shipper::CheckRemovals(const PakSettings& pak, const Stack& base,
                                    const Shipment& patch, Diagnostics& diagnostics) const {
  if (patch.layer.removed.empty() || (pak.only.empty() && pak.except.empty()))
    return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<std::string> paths, FindRemovedByChoice(root(), base, patch));
  diagnostics.push_back(
      paths.empty()
          ? Diagnostic{Severity::kNote, "patch-removes", pak.path,
                       Cat("it removes ", Counted(patch.layer.removed.size(), "asset"),
                           "; validate each released DLC on top of it")}
          : Diagnostic{Severity::kWarning, "patch-removes", pak.path,
                       Cat("it removes ", SomeOf(paths),
                           " from the game, which the project still has; a patch is of all that "
                           "its bases hold, and a DLC is updated by packing it again")});
  return absl::OkStatus();
}

absl::StatusOr<Shipment> Shipper::Plan(const PakSettings& pak, Purpose purpose,
                                       Diagnostics& diagnostics) const {
  std::shared_ptr<const Stack> base;
  if (!pak.bases.empty()) {
    ASSIGN_OR_RETURN(base, Stack::Mount(pak.bases));
  }
  const bool is_mod = !config_.Bases().empty() && purpose != Purpose::kExport;
  const bool is_patch = pak.is_patch || (base != nullptr && pak.only.empty() && !is_mod);
  const bool is_add_on = !is_patch && (base != nullptr || is_mod);

  Diagnostics found;
  ASSIGN_OR_RETURN(const Choice choice, Choose(pak, purpose, is_patch));
  // A DLC replaces only what comes from the sources that were chosen for it.
  const auto is_below = [&](const AssetInfo& asset) {
    if (!is_add_on || is_mod) return is_add_on && !IsOwn(asset);
    return base->AssetOf(asset.key) != nullptr &&
           (!choice.sources.contains(asset.source) || choice.except.Matches(asset));
  };
  ASSIGN_OR_RETURN(Shipment shipment, Gather(
                                          root(), all_, choice.assets,
                                          [&](const AssetInfo& asset) {
                                            return is_below(asset) || choice.except.Matches(asset);
                                          },
                                          threads_));
  diagnostics = Relevant(choice, shipment);
  for (const auto& [key, left] : shipment.left_out) {
    if (!is_below(left.asset))
      found.push_back({Severity::kError, "closure", pak.path,
                       Cat(left.asset.path.str(), " is to be left out, but is needed by ",
                           SomeOf(left.users))});
  }
  if (is_patch) RETURN_IF_ERROR(MakePatch(*base, shipment));
  if (is_patch) RETURN_IF_ERROR(CheckRemovals(pak, *base, shipment, found));
  if (is_add_on) RETURN_IF_ERROR(MakeAddOn(base.get(), shipment));
  if (is_add_on && base != nullptr && !HasErrors(found))
    RETURN_IF_ERROR(CompareNeeds(root(), *base, shipment, found));
  if (base != nullptr && !is_mod && !HasErrors(found))
    RETURN_IF_ERROR(CheckCopies(pak, *base, shipment, found));
  if (shipment.assets.empty() && shipment.layer.removed.empty() &&
      (is_patch || is_add_on || !pak.except.empty()))
    found.push_back({Severity::kWarning, "no-effect", pak.path,
                     is_patch ? "the layer is empty, as nothing differs from its base"
                     : is_add_on && !is_mod
                         ? "the layer is empty, as its base has all that was chosen; to ship "
                           "changes to what that needs, use --patch"
                     : is_add_on ? "the layer is empty, as the project adds nothing to its base"
                                 : "it is empty, as everything is left out"});
  config_.Regrade(found);
  diagnostics.insert(diagnostics.end(), found.begin(), found.end());
  return shipment;
}

}  // namespace content
