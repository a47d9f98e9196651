#include "cooker/cooker.h"

#include "base/status.h"
#include "base/text.h"
#include "base/volume.h"
#include "cooker/edits/move.h"
#include "cooker/edits/remove.h"
#include "cooker/edits/renames.h"
#include "cooker/edits/replace.h"
#include "cooker/edits/save.h"
#include "cooker/kinds/all_kinds.h"
#include "cooker/link/catalog_view.h"
#include "cooker/publish/find_by_name.h"
#include "cooker/queries/reference_hints.h"
#include "cooker/schedule/publish_roots.h"
#include "cooker/schedule/store_upkeep.h"
#include "index/file_table.h"

namespace content {
namespace {

void CheckContentFolder(const Scheduler& scheduler, const Project& now, Diagnostics& diagnostics) {
  if (!scheduler.options().content_folder.empty()) return;
  if (ConfiguredContentFolder(now.root(), now.config()) != now.content_folder())
    diagnostics.push_back({Severity::kNote, "no-effect", kConfigFileName,
                           "content_folder is read when contentd starts; restart it"});
  if (IsOnNetwork(now.content_folder()))
    diagnostics.push_back(
        {Severity::kNote, "network-folder", kConfigFileName,
         Cat(now.content_folder(),
             " is on a network or FUSE file system, where cooking is slow and "
             "the catalog can be damaged; set content_folder to a folder on a local disk")});
}

ProjectReport ReportOf(const Scheduler& scheduler, const CookState& state, Database& database,
                       bool busy = false) {
  const Configuration& now = state.configuration;
  Diagnostics general = now.diagnostics;
  CheckContentFolder(scheduler, *now.project, general);
  return Report(*now.project, database, state.profile, *now.mounts, std::move(general), busy);
}

EditContext EditContextOf(OpenProject& open) {
  const auto refresh = [&open](const std::set<std::string>& paths, bool dry_run) {
    if (!paths.empty()) RETURN_IF_ERROR(open.sources().ScanWithinEpoch({.paths = paths}));
    open.sources().AssignIdentity(dry_run ? Intent::kLook : Intent::kCook);
    return open.catalog().status();
  };
  const auto rename = [&open](const Kind& kind, std::string_view bytes, const Renaming& renaming) {
    return open.surroundings().workers.OutsideBudget().Rename(
        kind, bytes, renaming, open.sources().project().config().limits);
  };
  return {open.catalog(), [&open]() -> const Project& { return open.sources().project(); }, refresh,
          rename};
}

}  // namespace

template <class T>
absl::StatusOr<T> Cooker::Ask(
    const std::string& profile, Look look,
    const std::function<absl::StatusOr<T>(const CookState&, Database&)>& query) {
  absl::StatusOr<T> answer;
  const auto ask = [&](const CookState& state) {
    return state.read([&](Database& database) { answer = query(state, database); });
  };
  RETURN_IF_ERROR(look == Look::kAfresh ? scheduler_->QueryAfresh(profile, ask)
                                        : scheduler_->QueryPublished(profile, ask));
  return answer;
}

absl::StatusOr<std::unique_ptr<Cooker>> Cooker::Start(CookerOptions options) {
  if (options.mode != CookMode::kReadOnly) Renames::FinishInterrupted(options.root);
  ASSIGN_OR_RETURN(auto scheduler, Scheduler::Start(std::move(options), AllKinds()));
  return std::unique_ptr<Cooker>(new Cooker(std::move(scheduler)));
}

absl::StatusOr<CookReply> Cooker::Cook(CookRequest request) {
  ASSIGN_OR_RETURN(CookState state, scheduler_->Cook(std::move(request)));
  CookReply reply{state.snapshot};
  if (!state.read) return reply;
  RETURN_IF_ERROR(state.read([&](Database& database) {
    reply.report = ReportOf(*scheduler_, state, database);
    reply.report.ignored = CountUnused(database);
  }));
  reply.report.imported = std::move(state.imported);
  if (state.team_trouble) {
    Diagnostics warning = {
        {Severity::kWarning, "team-unavailable", kConfigFileName, *state.team_trouble}};
    state.configuration.project->config().Regrade(warning);
    reply.report.diagnostics.push_back(warning[0]);
  }
  return reply;
}

absl::StatusOr<CookReply> Cooker::Status(const std::string& profile, bool hash_everything) {
  CookReply reply;
  RETURN_IF_ERROR(scheduler_->QueryAfresh(
      profile,
      [&](const CookState& state) {
        return state.read([&](Database& database) {
          reply = {state.snapshot, ReportOf(*scheduler_, state, database)};
          reply.report.ignored = CountIgnored(*state.configuration.project, database);
        });
      },
      hash_everything));
  return reply;
}

absl::StatusOr<Explanation> Cooker::Why(const std::string& profile, const std::string& name,
                                        Look look) {
  Explanation explanation;
  const auto explain = [&](const CookState& state) {
    return state.read([&](Database& database) {
      explanation = Explain(*state.configuration.project, database, state.profile.id, name);
      const Stack* base = state.configuration.mounts->base.get();
      if (explanation.state == "missing" && base != nullptr && base->Find(name).ok())
        explanation = {.state = "cooked", .reason = Cat("it is in the base, ", base->name())};
      if (explanation.state == "missing")
        explanation.renamed = PathAfterRename(database, state.profile.id, name);
      if (!explanation.renamed.empty()) explanation.reason = Cat("it is now ", explanation.renamed);
      // Readers do not see what the scheduler has yet to commit.
      const std::string& source = explanation.source.empty() ? name : explanation.source;
      if (explanation.state != "pending" &&
          std::count(state.queue.begin(), state.queue.end(), source) > 0)
        explanation = {"pending", source, "it changed, and waits for its turn",
                       explanation.generation, explanation.inputs};
      if (name == kConfigFileName) explanation.diagnostics = state.configuration.diagnostics;
      if (name == kConfigFileName && HasErrors(explanation.diagnostics))
        explanation = {"failing", name, "it has errors, so its last good version holds",
                       {},        {},   explanation.diagnostics};
    });
  };
  if (look == Look::kAsLastPublished) RETURN_IF_ERROR(scheduler_->failure());
  RETURN_IF_ERROR(look == Look::kAfresh ? scheduler_->QueryAfresh(profile, explain)
                                        : scheduler_->QueryPublished(profile, explain));
  return explanation;
}

absl::StatusOr<Overview> Cooker::Survey(const std::string& profile) {
  Overview overview;
  RETURN_IF_ERROR(scheduler_->failure());
  RETURN_IF_ERROR(scheduler_->QueryPublished(profile, [&](const CookState& state) {
    return state.read([&](Database& database) {
      overview = OverviewOf(ReportOf(*scheduler_, state, database, state.queued > 0), state.queued,
                            state.queue);
    });
  }));
  return overview;
}

absl::StatusOr<ContentStats> Cooker::Measure(const std::string& profile) {
  ASSIGN_OR_RETURN(const Timeline* timeline, TimelineOf(profile));
  ASSIGN_OR_RETURN(ContentStats stats, MeasureContent(*timeline->Newest()));
  RETURN_IF_ERROR(scheduler_->QueryPublished(profile, [&](const CookState& state) {
    return state.read([&](Database& database) {
      stats.slowest_imports = SlowestImports(database, state.profile.id);
      // Such as a prototype that a scene inherits, which leaves no trace in the root.
      const auto reached = ReachedFiles(database, state.profile.id, {}, false);
      std::erase_if(stats.unreached, [&](const std::string& path) {
        const std::optional<AssetRecord> asset =
            FindAsset({database, state.profile.id, kNewest}, path);
        return asset && reached.ok() && reached->contains(asset->source);
      });
    });
  }));
  return stats;
}

absl::StatusOr<std::string> Cooker::ConfigText() {
  std::string text;
  RETURN_IF_ERROR(scheduler_->QueryPublished("", [&](const CookState& state) {
    text = state.configuration.project->config().text;
    return absl::OkStatus();
  }));
  return text;
}

absl::StatusOr<Diagnostics> Cooker::CheckSizes(const std::string& profile) {
  absl::StatusOr<Diagnostics> found;
  RETURN_IF_ERROR(scheduler_->QueryPublished(profile, [&](const CookState& state) {
    found = CheckBudgets(*state.configuration.project, state.profile.name, *state.snapshot);
    return found.status();
  }));
  return found;
}

absl::StatusOr<ScenePreview> Cooker::Preview(const std::string& profile, const std::string& source,
                                             const std::string& text,
                                             std::shared_ptr<const Snapshot>& snapshot) {
  ScenePreview preview;
  RETURN_IF_ERROR(scheduler_->QueryPublished(profile, [&](const CookState& state) {
    snapshot = state.snapshot;
    const Ticket ticket({.asked_for = true, .foreground = true}, scheduler_->stopping());
    preview = PreviewScene(CatalogView({state.configuration.project, state.read, state.profile.id,
                                        snapshot->generation(), scheduler_->workers(), ticket,
                                        snapshot->source().mounts->base}),
                           source, text);
    state.configuration.project->config().Regrade(preview.diagnostics);
    return state.read([&](Database& database) {
      AddReferenceHints({database, state.profile.id, snapshot->generation()}, preview.diagnostics);
    });
  }));
  return preview;
}

absl::StatusOr<CleanReport> Cooker::Clean(const CleanRequest& request) {
  CleanReport report;
  const auto clean = [&](OpenProject& open) -> absl::Status {
    // First, since the rest needs room.
    ASSIGN_OR_RETURN(const uint64_t freed,
                     CollectStore(open.catalog(), open.surroundings().store, 0, request.dry_run));
    ASSIGN_OR_RETURN(report, CleanSourceFolders(EditContextOf(open), request));
    report.freed_bytes = freed;
    if (!request.dry_run) CleanRoots(open);
    return absl::OkStatus();
  };
  const bool took_reserve = ReleaseReserveIfFull(scheduler_->paths());
  const absl::Status status = scheduler_->Call(clean, !request.dry_run);
  if (took_reserve) KeepReserve(scheduler_->paths());
  RETURN_IF_ERROR(status);
  return report;
}

absl::StatusOr<SourceSettings> Cooker::GetSettings(const std::string& profile,
                                                   const std::string& name, Look look) {
  return Ask<SourceSettings>(profile, look, [&](const CookState& state, Database& database) {
    return SettingsOf(*state.configuration.project, database, state.profile, name);
  });
}

absl::StatusOr<std::string> Cooker::ReadSource(const std::string& path) {
  return Ask<std::string>("", Look::kAfresh, [&](const CookState& state, Database& /*database*/) {
    return content::ReadSource(*state.configuration.project, path);
  });
}

absl::StatusOr<UnusedFiles> Cooker::Unused(const std::string& profile,
                                           const std::vector<std::string>& roots, Look look) {
  if (look == Look::kAfresh) RETURN_IF_ERROR(CatchUp(profile, false));
  return Ask<UnusedFiles>(
      profile, Look::kAsLastPublished, [&](const CookState& state, Database& database) {
        return FindUnused(*state.configuration.project, database, state.profile.id, roots);
      });
}

absl::StatusOr<std::optional<std::vector<AssetInfo>>> Cooker::UsersOf(const std::string& profile,
                                                                      const Snapshot& snapshot,
                                                                      const std::string& file,
                                                                      bool direct) {
  using Users = std::optional<std::vector<AssetInfo>>;
  return Ask<Users>(
      profile, Look::kAsLastPublished, [&](const CookState& state, Database& database) -> Users {
        if (FileTable(database).Find(file).value_or(ScannedFile{}).kind != FileKind::kRegular)
          return std::nullopt;
        return InfosOf(
            AssetsUsingSource(database, state.profile.id, snapshot.generation(), file, direct));
      });
}

absl::Status Cooker::CatchUp(const std::string& profile, bool may_write) {
  ASSIGN_OR_RETURN(
      const bool is_broken,
      Ask<bool>(profile, Look::kAfresh, [](const CookState& state, Database& /*database*/) {
        return HasErrors(state.configuration.diagnostics);
      }));
  if (is_broken)
    return absl::FailedPreconditionError(
        "content.toml has errors; mend those first, which contentctl status shows");
  const bool writes_anyway = options().mode == CookMode::kAutomatic;
  return Cook({.profile = profile, .only_barrier = true, .frozen = !may_write && !writes_anyway})
      .status();
}

absl::StatusOr<EditReport> Cooker::Edit(const EditOptions& options, const EditPlanner& plan) {
  std::optional<absl::StatusOr<EditReport>> outcome;
  const absl::Status status = scheduler_->Call([&](OpenProject& open) {
    EditContext context = EditContextOf(open);
    context.profile = open.profiles().at(scheduler_->options().profiles[0]).profile.id;
    return RunEdit(context, options, plan, outcome);
  });
  return outcome.value_or(status.ok() ? absl::InternalError("the edit did not run") : status);
}

absl::StatusOr<EditReport> Cooker::Move(const MoveRequest& request, const EditOptions& options) {
  ASSIGN_OR_RETURN(
      const bool keeps_models,
      Ask<bool>("", Look::kAfresh, [&](const CookState& state, Database& /*database*/) {
        const Config& config = state.configuration.project->config();
        // With no source folders, content.toml was never right, which CatchUp then says.
        return request.KeepsModels(config) || config.sources.empty();
      }));
  if (keeps_models) RETURN_IF_ERROR(CatchUp("", !options.dry_run));
  return Edit(options, [&](const EditContext& context) { return PlanMove(context, request); });
}

absl::StatusOr<EditReport> Cooker::Remove(const std::vector<std::string>& names, bool force,
                                          const EditOptions& options) {
  RETURN_IF_ERROR(CatchUp("", !options.dry_run));
  return Edit(options,
              [&](const EditContext& context) { return PlanRemove(context, names, force); });
}

absl::StatusOr<EditReport> Cooker::Replace(const std::string& old_name, const std::string& new_name,
                                           const EditOptions& options) {
  RETURN_IF_ERROR(CatchUp("", !options.dry_run));
  return Edit(options,
              [&](const EditContext& context) { return PlanReplace(context, old_name, new_name); });
}

absl::StatusOr<EditReport> Cooker::Set(const std::vector<std::string>& names,
                                       const Assignments& assignments, const EditOptions& options) {
  return Edit(options,
              [&](const EditContext& context) { return PlanSet(context, names, assignments); });
}

absl::StatusOr<EditReport> Cooker::Save(const std::string& path, const std::string& bytes,
                                        const std::string& hash, const EditOptions& options) {
  return Edit(options, [&](const EditContext& context) {
    return PlanSave(context.project(), path, bytes, hash);
  });
}

}  // namespace content
