#include <set>

#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "contentctl/commands.h"
#include "contentctl/output.h"
#include "contentctl/session.h"
#include "cooker/convert/model_import.h"
#include "cooker/cooker.h"
#include "cooker/jobs/worker_process.h"
#include "cooker/kinds/all_kinds.h"

namespace content {
namespace {

absl::StatusOr<Project> LoadProject(const Session& session) {
  if (session.project().empty())
    return absl::InvalidArgumentError(
        "import writes into a project's folder, so it takes no --server");
  Diagnostics diagnostics;
  std::optional<Config> config = LoadConfig(session.project(), AllKinds(), diagnostics);
  if (config) return Project(session.project(), *std::move(config), AllKinds());
  PrintDiagnostics(diagnostics);
  return ContentError("invalid-config", Cat(kConfigFileName, " has errors; mend them first"));
}

absl::StatusOr<std::string> Destination(const Arguments& arguments, const Session& session,
                                        const Project& project) {
  const auto takes_sources = [&](const std::string& folder) {
    return project.FolderOf(JoinPath(folder, "model.glb")).has_value();
  };
  std::string folder = "assets/glTF";
  if (!arguments.to.empty()) {
    folder = NormalizePath(session.Relative(arguments.to, true));
  } else if (!takes_sources(folder) && !project.config().sources.empty()) {
    folder = JoinPath(project.config().sources[0].path, "glTF");
  }
  if (takes_sources(folder)) return folder;
  return absl::InvalidArgumentError(
      Cat(folder, " is in none of the project's source folders; give --to one that is"));
}

// Cooking gives the sources their metas. What is wrong elsewhere in the project is left out.
absl::StatusOr<std::vector<AssetInfo>> Cook(const Session& session,
                                            const std::vector<std::string>& models,
                                            const std::set<std::string>& sources,
                                            Diagnostics& diagnostics) {
  ASSIGN_OR_RETURN(const ProjectState state, session.Cook({}));
  for (const Diagnostic& diagnostic : state.report.diagnostics) {
    if (sources.contains(diagnostic.source)) diagnostics.push_back(diagnostic);
  }
  ASSIGN_OR_RETURN(const auto content, session.client().Open());
  ASSIGN_OR_RETURN(const auto found, content->Resolve(models));
  std::vector<AssetInfo> assets;
  for (const std::optional<AssetInfo>& asset : found) {
    if (asset) assets.push_back(*asset);
  }
  return assets;
}

}  // namespace

Outcome RunImport(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto session, Session::Open(arguments, Session::Need::kWriting));
  ASSIGN_OR_RETURN(const Project project, LoadProject(*session));
  ASSIGN_OR_RETURN(const std::string folder, Destination(arguments, *session, project));
  WorkerProcess worker(CookerOptions{}.worker_program);
  ModelImport import(project, folder, arguments.force, worker);

  Diagnostics diagnostics;
  std::vector<std::string> models;
  std::set<std::string> sources;
  for (const std::string& file : arguments.operands) {
    const absl::StatusOr<ImportedModel> imported = import.Add(file);
    for (Diagnostic diagnostic :
         imported.ok() ? imported->diagnostics : Diagnostics{ToDiagnostic(imported.status())}) {
      diagnostic.source = file;
      diagnostics.push_back(std::move(diagnostic));
    }
    if (!imported.ok()) continue;
    models.push_back(imported->sources.back());
    sources.insert(imported->sources.begin(), imported->sources.end());
  }
  project.config().Regrade(diagnostics);
  std::vector<AssetInfo> assets;
  if (!models.empty()) {
    ASSIGN_OR_RETURN(assets, Cook(*session, models, sources, diagnostics));
  }

  SortDiagnostics(diagnostics);
  if (arguments.json) {
    PrintJson(
        {{"assets", ToJson(assets)}, {"sources", sources}, {"diagnostics", ToJson(diagnostics)}});
  } else {
    PrintDiagnostics(diagnostics);
    for (const AssetInfo& asset : assets) PrintLine(Cat(asset.source, " is ", asset.path.str()));
    PrintLine(Cat(Counted(models.size(), "model"), " imported, ", Tally(diagnostics)));
  }
  return Judge(diagnostics, false);
}

}  // namespace content
