#include <map>
#include <set>
#include <utility>

#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "container/export.h"
#include "container/pack.h"
#include "contentctl/commands.h"
#include "contentctl/output.h"
#include "contentctl/session.h"
#include "cooker/kinds/all_kinds.h"
#include "cooker/kinds/image/image_kind.h"
#include "cooker/project/project.h"

namespace content {
namespace {

// Or that of an image's meta.
bool IsImagePath(const std::string& path) {
  return AllKinds().ForExtensionOf(path.ends_with(kMetaExtension)
                                       ? WithoutExtension(path)
                                       : path) == AllKinds().Named(kImageKind);
}

absl::StatusOr<std::vector<AssetInfo>> ChooseAssets(const Content& content,
                                                    const std::vector<std::string>& only) {
  const Container& root = *content.resolver.sources()[0].container;
  if (only.empty()) {
    ASSIGN_OR_RETURN(Listing all, root.ListAll());
    return std::move(all.assets);
  }
  std::vector<AssetInfo> assets;
  for (const std::string& name : only) {
    ASSIGN_OR_RETURN(assets.emplace_back(), content.Find(name));
    ASSIGN_OR_RETURN(const auto closure, root.Closure(assets.back().key, {}));
    assets.insert(assets.end(), closure.begin(), closure.end());
  }
  return assets;
}

// Keeps what bears on `assets`. Where one has the fallback texture, that is any failing image too.
void KeepRelevant(const std::vector<AssetInfo>& assets, Diagnostics& diagnostics) {
  std::set<std::string> sources = {kConfigFileName};
  bool has_fallback = false;
  for (const AssetInfo& asset : assets) {
    sources.insert({asset.source, MetaPath(asset.source)});
    has_fallback |= BaseName(asset.path.str()) == kMissingTextureName;
  }
  std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
    return !sources.contains(diagnostic.source) &&
           !(has_fallback && IsImagePath(diagnostic.source));
  });
  // What it names is not in the root as it should be.
  for (Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.code == "failing-reference") diagnostic.severity = Severity::kError;
  }
}

Outcome Ship(const Arguments& arguments, decltype(&ExportRoot) write, std::string_view verb) {
  Content content;
  ASSIGN_OR_RETURN(content.session, Session::Open(arguments, Session::Need::kWriting));
  ASSIGN_OR_RETURN(ProjectState state,
                   content.session->Cook({.frozen = arguments.frozen, .hash_everything = true}));
  ASSIGN_OR_RETURN(const std::shared_ptr<Container> root,
                   content.session->client().Open(state.generation));
  content.resolver.Add({.container = root});

  Diagnostics& diagnostics = state.report.diagnostics;
  absl::StatusOr<std::vector<AssetInfo>> assets = ChooseAssets(content, arguments.only);
  if (!assets.ok() && !arguments.json) PrintDiagnostics(diagnostics);
  RETURN_IF_ERROR(assets.status());
  if (!arguments.only.empty()) KeepRelevant(*assets, diagnostics);

  const std::string& path = arguments.operands[0];
  const Exit exit = Judge(diagnostics, false);
  Output digest;
  if (exit == Exit::kSuccess) {
    const absl::StatusOr<Hash128> written = write(*root, *std::move(assets), path);
    if (!written.ok()) return absl::FailedPreconditionError(written.status().message());
    digest = written->ToHex();
  }
  if (arguments.json) {
    PrintJson({{"digest", digest}, {"diagnostics", ToJson(diagnostics)}});
  } else {
    PrintDiagnostics(diagnostics);
    PrintLine(digest.is_null() ? Cat("nothing was ", verb, ": ", Tally(diagnostics))
                               : Cat(verb, " to ", path, ", digest ", digest.get<std::string>()));
  }
  return exit;
}

// The shortest way down from `top` to the asset of that key, or nothing.
absl::StatusOr<std::vector<AssetInfo>> WayDown(const Container& container, const AssetInfo& top,
                                               const AssetKey& key) {
  std::vector<std::pair<AssetInfo, size_t>> steps = {{top, 0}};
  std::set<AssetKey> seen = {top.key};
  for (size_t at = 0; at < steps.size(); ++at) {
    if (steps[at].first.key == key) {
      std::vector<AssetInfo> way = {steps[at].first};
      while (at != 0) way.insert(way.begin(), steps[at = steps[at].second].first);
      return way;
    }
    ASSIGN_OR_RETURN(const auto needed, container.Closure(steps[at].first.key, {.direct = true}));
    for (const AssetInfo& next : needed) {
      if (seen.insert(next.key).second) steps.emplace_back(next, at);
    }
  }
  return std::vector<AssetInfo>();
}

// A pak does not record what was asked for. Those are the assets that nothing else there brings
// along.
absl::StatusOr<std::vector<AssetInfo>> TopsAbove(const Content::Found& asset) {
  ASSIGN_OR_RETURN(std::vector<AssetInfo> above,
                   asset.container->Closure(asset.key, {.reverse = true}));
  above.push_back(asset);
  // Of those that need each other in a circle, a scene is the likeliest to have been chosen.
  std::stable_partition(above.begin(), above.end(),
                        [](const AssetInfo& one) { return one.type == AssetType::kScene; });
  std::vector<AssetInfo> tops;
  std::set<AssetKey> brought;
  for (const AssetInfo& candidate : above) {
    if (brought.contains(candidate.key)) continue;
    ASSIGN_OR_RETURN(const auto closure, asset.container->Closure(candidate.key, {}));
    for (const AssetInfo& needed : closure) brought.insert(needed.key);
    std::erase_if(tops, [&](const AssetInfo& top) { return brought.contains(top.key); });
    tops.push_back(candidate);
  }
  return tops;
}

}  // namespace

Outcome RunExport(const Arguments& arguments) { return Ship(arguments, ExportRoot, "exported"); }
Outcome RunPack(const Arguments& arguments) { return Ship(arguments, WritePak, "packed"); }

Outcome RunWhyShipped(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Content content, Content::Open(arguments));
  ASSIGN_OR_RETURN(const Content::Found asset, content.Find(arguments.operands[0]));
  ASSIGN_OR_RETURN(std::vector<AssetInfo> tops,
                   arguments.only.empty() ? TopsAbove(asset) : std::vector<AssetInfo>());
  for (const std::string& name : arguments.only) {
    ASSIGN_OR_RETURN(tops.emplace_back(), content.Find(name));
  }
  Output chains = Output::array();
  for (const AssetInfo& top : tops) {
    ASSIGN_OR_RETURN(const std::vector<AssetInfo> way, WayDown(*asset.container, top, asset.key));
    std::vector<std::string> paths(way.size());
    for (size_t i = 0; i < way.size(); ++i) paths[i] = way[i].path.str();
    if (paths.empty()) continue;
    chains.push_back(paths);
    if (!arguments.json)
      PrintLine(paths.size() == 1 ? paths[0] + " is there for its own sake" : Join(paths, " -> "));
  }
  if (arguments.json) PrintJson({{"chains", chains}});
  if (!arguments.json && chains.empty()) PrintLine(Cat("none of those needs ", asset.path.str()));
  return chains.empty() ? Exit::kContentErrors : Exit::kSuccess;
}

}  // namespace content
