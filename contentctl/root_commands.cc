#include <map>
#include <set>

#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "container/digest.h"
#include "container/export.h"
#include "container/loose_root.h"
#include "container/validate.h"
#include "contentctl/commands.h"
#include "contentctl/output.h"
#include "contentctl/session.h"
#include "cooker/fresh_cook.h"

namespace content {
namespace {

void Append(Diagnostics& all, const Diagnostics& more) {
  all.insert(all.end(), more.begin(), more.end());
}

absl::Status CheckIsFolder(const std::string& path) {
  return Stat(path).value_or(FileStat{}).kind == FileKind::kFolder
             ? absl::OkStatus()
             : absl::InvalidArgumentError(Cat(path, " is not a loose root"));
}

// The first root wins, as it does for a game that mounts them in this order.
absl::Status FindCollisions(const std::vector<std::string>& paths, Diagnostics& diagnostics) {
  std::map<VirtualPath, std::string> first;
  std::set<std::string> seen;
  for (const std::string& path : paths) {
    if (!seen.insert(RealPath(path).value_or(path)).second) continue;
    Diagnostics reported_already;
    ASSIGN_OR_RETURN(const auto root, LooseRoot::Examine(path, reported_already));
    for (const IndexEntry& entry : root->index().entries) {
      const auto [holder, is_new] = first.emplace(entry.path, path);
      if (!is_new)
        diagnostics.push_back(
            {Severity::kWarning, "collision", JoinPath(path, entry.descriptor_path),
             Cat(entry.path.str(), " is also in ", holder->second, ", which comes first")});
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Diagnostics> ValidateRoots(const std::vector<std::string>& paths) {
  Diagnostics diagnostics;
  for (const std::string& path : paths) {
    RETURN_IF_ERROR(CheckIsFolder(path));
    ASSIGN_OR_RETURN(const Diagnostics faults, ValidateRoot(path));
    Append(diagnostics, faults);
  }
  if (paths.size() > 1) RETURN_IF_ERROR(FindCollisions(paths, diagnostics));
  return diagnostics;
}

absl::Status CheckReproducible(const Session& session, const std::string& profile,
                               const Container& live, Diagnostics& diagnostics) {
  if (session.project().empty())
    return absl::InvalidArgumentError(
        "--reproducible needs the project's files, so it cannot be used with --server");
  return WithFreshCook(
      session.project(), profile,
      [&](const Container& fresh, const Diagnostics& errors) -> absl::Status {
        Append(diagnostics, errors);
        ASSIGN_OR_RETURN(const Difference difference, Diff(live, fresh));
        const auto report = [&](const std::vector<AssetInfo>& assets, std::string_view how) {
          for (const AssetInfo& asset : assets)
            diagnostics.push_back(
                {Severity::kError, "not-reproducible", asset.source, Cat(asset.path.str(), how)});
        };
        report(difference.added, " comes out of a fresh cook, and is not in the root");
        report(difference.changed, " comes out of a fresh cook with other bytes");
        report(difference.removed, " does not come out of a fresh cook");
        return absl::OkStatus();
      });
}

absl::StatusOr<Diagnostics> ValidateProject(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto session, Session::Open(arguments, Session::Need::kReading));
  ASSIGN_OR_RETURN(const ProjectState state, session->Status(true));
  Diagnostics diagnostics = state.report.diagnostics;
  if (state.generation.number == 0) {
    diagnostics.push_back({Severity::kError, "never-cooked", "",
                           "the project has never been cooked; run contentctl cook"});
    return diagnostics;
  }
  for (const std::string& source : state.report.pending)
    diagnostics.push_back({Severity::kError, "pending", source,
                           "it has changed since it was cooked; run contentctl cook"});
  ASSIGN_OR_RETURN(const auto live, session->client().Open());
  if (!session->project().empty() && CheckIsFolder(state.root).ok()) {
    ASSIGN_OR_RETURN(const Diagnostics faults, ValidateRoot(state.root));
    Append(diagnostics, faults);
    // A daemon may have moved on since; without one, the root is behind only after a crash.
    if (faults.empty() && !session->has_daemon()) {
      ASSIGN_OR_RETURN(const auto root, LooseRoot::Mount(state.root));
      ASSIGN_OR_RETURN(const Hash128 digest, ContentDigest(*root));
      if (digest.ToHex() != state.digest)
        diagnostics.push_back(
            {Severity::kError, "root-outdated", state.root,
             "the root is not the one that was last cooked; run contentctl cook"});
    }
  } else if (!session->project().empty()) {
    diagnostics.push_back(
        {Severity::kError, "file-missing", state.root, "the root is missing; run contentctl cook"});
  } else {
    ASSIGN_OR_RETURN(const Diagnostics faults, ValidateContent(*live));
    Append(diagnostics, faults);
  }
  if (arguments.reproducible && !HasErrors(diagnostics))
    RETURN_IF_ERROR(CheckReproducible(*session, arguments.profile, *live, diagnostics));
  return diagnostics;
}

absl::StatusOr<std::vector<AssetInfo>> ChooseAssets(const Content& content,
                                                    const std::vector<std::string>& only) {
  if (only.empty()) {
    ASSIGN_OR_RETURN(Listing all, content.container->ListAll());
    return std::move(all.assets);
  }
  std::vector<AssetInfo> assets;
  for (const std::string& name : only) {
    ASSIGN_OR_RETURN(assets.emplace_back(), content.Find(name));
    ASSIGN_OR_RETURN(const auto closure, content.container->Closure(assets.back().key, {}));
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

}  // namespace

Outcome RunValidate(const Arguments& arguments) {
  std::vector<std::string> roots = arguments.operands;
  if (!arguments.from.empty()) roots.insert(roots.begin(), arguments.from);
  if (!roots.empty() && arguments.reproducible)
    return absl::InvalidArgumentError("--reproducible cooks the project, so it takes no roots");
  ASSIGN_OR_RETURN(Diagnostics diagnostics,
                   roots.empty() ? ValidateProject(arguments) : ValidateRoots(roots));
  const Exit exit = Judge(diagnostics, arguments.strict);
  if (arguments.json) {
    PrintJson({{"diagnostics", ToJson(diagnostics)}});
  } else {
    PrintDiagnostics(diagnostics);
    PrintLine(Cat(exit == Exit::kSuccess ? "valid: " : "not valid: ", Tally(diagnostics)));
  }
  return exit;
}

Outcome RunExport(const Arguments& arguments) {
  Content content;
  ASSIGN_OR_RETURN(content.session, Session::Open(arguments, Session::Need::kWriting));
  ASSIGN_OR_RETURN(ProjectState state, content.session->Cook(arguments.frozen, 0));
  ASSIGN_OR_RETURN(content.container, content.session->client().Open(state.generation));
  Diagnostics& diagnostics = state.report.diagnostics;
  const absl::StatusOr<std::vector<AssetInfo>> assets = ChooseAssets(content, arguments.only);
  if (!assets.ok() && !arguments.json) PrintDiagnostics(diagnostics);
  RETURN_IF_ERROR(assets.status());
  if (!arguments.only.empty()) KeepRelevant(*assets, diagnostics);

  const std::string& folder = arguments.operands[0];
  const Exit exit = Judge(diagnostics, false);
  Output digest;
  if (exit == Exit::kSuccess) {
    const absl::StatusOr<Hash128> written = ExportRoot(*content.container, *assets, folder);
    if (!written.ok()) return absl::FailedPreconditionError(written.status().message());
    digest = written->ToHex();
  }
  if (arguments.json) {
    PrintJson({{"digest", digest}, {"diagnostics", ToJson(diagnostics)}});
  } else {
    PrintDiagnostics(diagnostics);
    PrintLine(digest.is_null()
                  ? Cat("nothing was exported: ", Tally(diagnostics))
                  : Cat("exported to ", folder, ", digest ", digest.get<std::string>()));
  }
  return exit;
}

Outcome RunDiff(const Arguments& arguments) {
  std::vector<std::unique_ptr<LooseRoot>> roots;
  for (const std::string& path : arguments.operands) {
    RETURN_IF_ERROR(CheckIsFolder(path));
    absl::StatusOr<std::unique_ptr<LooseRoot>> root = LooseRoot::Mount(path);
    // Exit code 1 would say that they differ.
    if (!root.ok()) return absl::FailedPreconditionError(root.status().message());
    roots.push_back(*std::move(root));
  }
  ASSIGN_OR_RETURN(const Difference difference, Diff(*roots[0], *roots[1]));
  if (arguments.json) {
    PrintJson({{"added", ToJson(difference.added)},
               {"changed", ToJson(difference.changed)},
               {"removed", ToJson(difference.removed)}});
  } else {
    for (const AssetInfo& asset : difference.added) PrintLine(Cat("added    ", asset.path.str()));
    for (const AssetInfo& asset : difference.changed) PrintLine(Cat("changed  ", asset.path.str()));
    for (const AssetInfo& asset : difference.removed) PrintLine(Cat("removed  ", asset.path.str()));
  }
  return difference.empty() ? Exit::kSuccess : Exit::kContentErrors;
}

}  // namespace content
