#include <map>
#include <set>

#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "container/digest.h"
#include "container/loose_root.h"
#include "container/mount_table.h"
#include "container/validate.h"
#include "contentctl/commands.h"
#include "contentctl/output.h"
#include "contentctl/session.h"
#include "cooker/fresh_cook.h"
#include "cooker/kinds/all_kinds.h"
#include "cooker/project/diagnostic_codes.h"

namespace content {
namespace {

void Append(Diagnostics& all, const Diagnostics& more) {
  all.insert(all.end(), more.begin(), more.end());
}

absl::Status AddCollisions(const VirtualPathResolver& resolver, Diagnostics& diagnostics) {
  ASSIGN_OR_RETURN(const Diagnostics collisions, resolver.FindCollisions());
  Append(diagnostics, collisions);
  return absl::OkStatus();
}

struct ExaminedSource {
  std::vector<Layer> layers;
  Diagnostics faults;
};

// A layer goes on the source before it, as do the first `stacked` whatever they are.
absl::StatusOr<std::vector<ExaminedSource>> Examine(const std::vector<std::string>& paths,
                                                    size_t stacked) {
  std::vector<ExaminedSource> sources;
  MountTable seen;
  for (size_t i = 0; i < paths.size(); ++i) {
    Diagnostics faults;
    ASSIGN_OR_RETURN(std::unique_ptr<StoredContainer> content,
                     StoredContainer::Examine(paths[i], faults));
    if (!content->is_layer() && seen.IdOf(paths[i])) continue;
    RETURN_IF_ERROR(seen.Add(paths[i], false).status());
    if (sources.empty() || (i >= stacked && !content->is_layer())) sources.emplace_back();
    AddLayer(std::move(content), sources.back().layers);
    Append(sources.back().faults, faults);
  }
  return sources;
}

// Among separate sources the first wins, as it does for a game that mounts them in this order.
absl::StatusOr<Diagnostics> ValidateRoots(const std::vector<std::string>& paths, size_t stacked) {
  ASSIGN_OR_RETURN(std::vector<ExaminedSource> sources, Examine(paths, stacked));
  Diagnostics diagnostics;
  VirtualPathResolver resolver;
  for (ExaminedSource& source : sources) {
    RETURN_IF_ERROR(ValidateStack(source.layers, source.faults));
    Append(diagnostics, source.faults);
    if (sources.size() == 1) break;
    Diagnostics reported_already;
    const auto stack = std::make_shared<Stack>(source.layers, reported_already);
    resolver.Add({.path = stack->name(), .container = stack});
  }
  RETURN_IF_ERROR(AddCollisions(resolver, diagnostics));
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
  ASSIGN_OR_RETURN(const std::shared_ptr<DaemonContent> live, session->client().Open());
  ASSIGN_OR_RETURN(const Diagnostics over_budget, session->CheckBudgets());
  Append(diagnostics, over_budget);
  Diagnostics collisions;
  RETURN_IF_ERROR(AddCollisions(SourcesOf(live), collisions));
  Config config;
  if (Diagnostics reported_already; !session->project().empty())
    config = LoadConfig(session->project(), AllKinds(), reported_already).value_or(Config{});
  config.Regrade(collisions);
  Append(diagnostics, collisions);
  if (!session->project().empty() &&
      Stat(state.root).value_or(FileStat{}).kind == FileKind::kFolder) {
    std::vector<std::string> stack;
    for (const std::string& base : config.Bases())
      stack.push_back(JoinPath(session->project(), base));
    // One that is missing has been reported.
    std::erase_if(stack, [](const std::string& base) { return !Exists(base); });
    stack.push_back(state.root);
    ASSIGN_OR_RETURN(const Diagnostics faults, ValidateRoots(stack, stack.size()));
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

Diagnostics CheckCodes(const Arguments& arguments, bool has_project) {
  Diagnostics found;
  for (const std::string& code : arguments.errors) {
    if (const auto why = WhyRegradingHasNoEffect(code, Severity::kError))
      found.push_back({Severity::kNote, "no-effect", "", Cat("in --error: ", *why)});
  }
  if (found.empty() || !has_project || !arguments.server.empty()) return found;
  Diagnostics reported_already;
  LoadConfig(LocateProject(arguments.project).value_or(""), AllKinds(), reported_already)
      .value_or(Config{})
      .Regrade(found);
  return found;
}

}  // namespace

Outcome RunValidate(const Arguments& arguments) {
  std::vector<std::string> roots = arguments.operands;
  roots.insert(roots.begin(), arguments.from.begin(), arguments.from.end());
  if (!roots.empty() && arguments.reproducible)
    return absl::InvalidArgumentError("--reproducible cooks the project, so it takes no roots");
  ASSIGN_OR_RETURN(Diagnostics diagnostics, roots.empty()
                                                ? ValidateProject(arguments)
                                                : ValidateRoots(roots, arguments.from.size()));
  Config chosen;
  for (const std::string& code : arguments.errors) chosen.severities[code] = Severity::kError;
  Append(diagnostics, CheckCodes(arguments, roots.empty()));
  chosen.Regrade(diagnostics);
  const Exit exit = Judge(diagnostics, arguments.strict);
  if (arguments.json) {
    PrintJson({{"diagnostics", ToJson(diagnostics)}});
  } else {
    PrintDiagnostics(diagnostics);
    PrintLine(Cat(exit == Exit::kSuccess ? "valid: " : "not valid: ", Tally(diagnostics)));
  }
  return exit;
}

}  // namespace content
