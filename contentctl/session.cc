#include "contentctl/session.h"

#include <future>

#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "client/grpc_status.h"
#include "client/wire.h"
#include "container/stack.h"
#include "content/internal/v1/project.grpc.pb.h"
#include "content/v1/content.grpc.pb.h"
#include "contentctl/call.h"
#include "contentctl/progress.h"
#include "cooker/kinds/all_kinds.h"
#include "cooker/project/commands.h"
#include "server/project_lock.h"
#include "server/reply_pages.h"
#include "server/server.h"

namespace content {
namespace {

namespace api = internal::v1;

ProjectState StateOf(const auto& response) {
  ProjectState state{{response.generation().number(), response.generation().history()},
                     response.root(),
                     response.digest(),
                     response.asset_count(),
                     {.diagnostics = FromWire(response.diagnostics())}};
  // Pages have the errors first.
  if (response.ByteSizeLong() > kPageBytes) SortDiagnostics(state.report.diagnostics);
  state.report.ignored.insert(response.ignored().begin(), response.ignored().end());
  return state;
}

// The real path of a file that need not exist, without following a link in its last segment.
std::string Locate(const std::string& path) {
  const std::string folder = DirName(path);
  return JoinPath(folder.size() <= 1 ? folder : RealPath(folder).value_or(Locate(folder)),
                  BaseName(path));
}

}  // namespace

Session::Session() = default;

Session::~Session() { channel_ = {}; }

absl::StatusOr<std::unique_ptr<Session>> Session::Open(const Arguments& arguments, Need need) {
  std::unique_ptr<Session> session(new Session);
  session->profile_ = arguments.profile;
  if (!arguments.server.empty()) {
    if (arguments.allow_commands)
      return absl::InvalidArgumentError(
          "commands can be allowed only on the project's own machine, so not with --server");
    session->channel_ = ChannelToAddress(arguments.server);
    const absl::Status reached =
        Call(session->channel_, &api::ProjectService::Stub::GetProgress, {}).status();
    if (!reached.ok())
      return absl::UnavailableError(
          Cat(absl::IsUnavailable(reached) ? "no contentd answers at " : "refused by ",
              arguments.server, ": ", ExplainFailure(reached)));
    return session;
  }
  ASSIGN_OR_RETURN(session->project_, LocateProject(arguments.project));
  if (arguments.allow_commands) RETURN_IF_ERROR(AllowCommands(session->project_, AllKinds()));
  ASSIGN_OR_RETURN(auto access, LockOrConnect(session->project_));
  if (Channel* daemon = std::get_if<Channel>(&access)) {
    session->channel_ = std::move(*daemon);
    return session;
  }
  if (need == Need::kDaemon)
    return absl::UnavailableError(
        Cat("no contentd is running for ", session->project_, "; start one first"));
  session->lock_ = std::get<File>(std::move(access));
  CookerOptions cooker{session->project_, need == Need::kReading ? CookerOptions::Mode::kReadOnly
                                                                 : CookerOptions::Mode::kOnRequest};
  cooker.is_for_cleaning = need == Need::kCleaning;
  if (!arguments.profile.empty()) cooker.profiles = {arguments.profile};
  ASSIGN_OR_RETURN(session->server_, Server::Start({cooker}));
  session->channel_ = session->server_->InProcessChannel();
  return session;
}

std::string Session::Relative(const std::string& name, bool must_be_path) const {
  if (project_.empty()) return name;
  const std::string here = Locate(NormalizePath(JoinPath(RealPath(".").value_or(project_), name)));
  const std::string there = NormalizePath(JoinPath(project_, name));
  // Of a path that does not exist, the reading with more of its folders there is taken.
  const auto existing_depth = [&](std::string path) {
    int missing = 0;
    for (; path.size() > 1 && !Exists(path); path = DirName(path)) ++missing;
    return -missing;
  };
  const bool is_name = name.starts_with('/') || AssetKey::Parse(name) || Guid::Parse(name);
  if (!must_be_path && is_name && !IsWithin(here, project_)) return name;
  if (!must_be_path && is_name && !name.starts_with('/')) return name;
  const bool from_here =
      name.starts_with('/') || existing_depth(here) > existing_depth(there) ||
      (existing_depth(here) == existing_depth(there) && IsWithin(here, project_));
  // By way of a link, the path as typed may lie in the project where the real one does not.
  const std::string typed = NormalizePath(JoinPath(RealPath(".").value_or(project_), name));
  const std::string path = !from_here ? there : IsWithin(typed, project_) ? typed : here;
  return RelativePath(path, project_) + (name.ends_with('/') ? "/" : "");
}

absl::StatusOr<ProjectState> Session::Cook(const CookRequest& cook) const {
  v1::CookRequest request;
  request.set_profile(profile_);
  request.set_frozen(cook.frozen);
  request.set_jobs(cook.jobs);
  request.set_hash_everything(cook.hash_everything);
  auto answer = std::async(std::launch::async, [&] {
    return CallForAllPages(channel_, &v1::ContentService::Stub::Cook, request);
  });
  for (ProgressBar progress;
       answer.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout;) {
    if (const auto now = Call(channel_, &api::ProjectService::Stub::GetProgress, {}); now.ok())
      progress.Show(now->pending());
  }
  ASSIGN_OR_RETURN(const v1::CookResponse response, answer.get());
  ProjectState state = StateOf(response);
  state.report.imported = FromWire(response.imported());
  return state;
}

absl::StatusOr<ProjectState> Session::Status(bool in_full) const {
  v1::GetStatusRequest request;
  request.set_profile(profile_);
  request.set_after_catching_up(in_full);
  request.set_hash_everything(in_full);
  ASSIGN_OR_RETURN(const v1::GetStatusResponse response,
                   CallForAllPages(channel_, &v1::ContentService::Stub::GetStatus, request));
  ProjectState state = StateOf(response);
  state.report.pending = FromWire(response.pending());
  state.report.failing = FromWire(response.failing());
  for (const v1::Mount& mount : response.mounts())
    state.report.mounts.push_back({mount.virtual_root(), mount.path()});
  for (const v1::Source& source : response.sources())
    state.sources.push_back({static_cast<SourceId>(source.id()), "", source.path()});
  return state;
}

absl::StatusOr<Explanation> Session::Explain(const std::string& name) const {
  api::ExplainRequest request;
  request.set_profile(profile_);
  request.set_name(name);
  ASSIGN_OR_RETURN(const api::ExplainResponse response,
                   Call(channel_, &api::ProjectService::Stub::Explain, request));
  return Explanation{
      response.state(),        response.source(),           response.reason(),
      {response.generation()}, FromWire(response.inputs()), FromWire(response.diagnostics())};
}

absl::StatusOr<Config> Session::GetConfig() const {
  absl::StatusOr<api::GetConfigResponse> response =
      Call(channel_, &api::ProjectService::Stub::GetConfig, {});
  // The first release has no such call, and knows only what the defaults of version 1 are.
  if (absl::IsUnimplemented(response.status())) response = api::GetConfigResponse();
  RETURN_IF_ERROR(response.status());
  Diagnostics reported_by_cook;
  std::optional<Config> config = ParseConfig(response->text(), AllKinds(), reported_by_cook);
  if (!config) return absl::FailedPreconditionError("contentd is of another version; restart it");
  return *std::move(config);
}

absl::StatusOr<ContentStats> Session::Measure() const {
  api::MeasureRequest request;
  request.set_profile(profile_);
  ASSIGN_OR_RETURN(const api::MeasureResponse response,
                   Call(channel_, &api::ProjectService::Stub::Measure, request));
  std::optional<ContentStats> stats = Deserialize<ContentStats>(response.stats());
  if (!stats) return absl::FailedPreconditionError("contentd is of another version; restart it");
  return *std::move(stats);
}

absl::StatusOr<Diagnostics> Session::CheckBudgets() const {
  api::CheckBudgetsRequest request;
  request.set_profile(profile_);
  ASSIGN_OR_RETURN(const api::CheckBudgetsResponse response,
                   Call(channel_, &api::ProjectService::Stub::CheckBudgets, request));
  return FromWire(response.diagnostics());
}

absl::StatusOr<CleanReport> Session::Clean(const CleanRequest& request) const {
  api::CleanRequest message;
  message.set_dry_run(request.dry_run);
  message.set_unmanaged(request.unmanaged);
  ASSIGN_OR_RETURN(const api::CleanResponse response,
                   Call(channel_, &api::ProjectService::Stub::Clean, message));
  return CleanReport{FromWire(response.trashed()), response.freed_bytes(),
                     FromWire(response.pruned())};
}

absl::StatusOr<Content> Content::Open(const Arguments& arguments) {
  Content content;
  if (!arguments.from.empty()) {
    ASSIGN_OR_RETURN(std::shared_ptr<const Container> stored, OpenStored(arguments.from));
    content.resolver.Add({0, "", Join(arguments.from, " + "), std::move(stored)});
    return content;
  }
  ASSIGN_OR_RETURN(
      content.session,
      Session::Open(arguments, arguments.wait ? Session::Need::kWriting : Session::Need::kReading));
  ASSIGN_OR_RETURN(auto newest, content.session->client().Open(
                                    arguments.wait ? Client::Wait::kForSaves : Client::Wait::kNo));
  content.never_cooked = newest->generation().number == 0;
  content.resolver = SourcesOf(std::move(newest));
  return content;
}

absl::StatusOr<std::shared_ptr<const Container>> OpenStored(const std::vector<std::string>& paths) {
  if (paths.size() == 1) return StoredContainer::Mount(paths[0]);
  return Stack::Mount(paths);
}

VirtualPathResolver SourcesOf(const std::shared_ptr<DaemonContent>& content) {
  VirtualPathResolver resolver;
  resolver.Add({kFirstLooseSource, "", "the project's root", content});
  for (const DaemonMount& mount : content->mounts()) resolver.Add(mount.source);
  return resolver;
}

absl::StatusOr<std::vector<std::optional<Content::Found>>> Content::FindAll(
    std::vector<std::string> names) const {
  if (session != nullptr) {
    for (std::string& name : names) name = session->Relative(name);
  }
  ASSIGN_OR_RETURN(const auto matches, resolver.Resolve(names));
  std::vector<std::optional<Found>> found(matches.size());
  for (size_t i = 0; i < matches.size(); ++i) {
    if (const auto& match = matches[i])
      found[i] = Found{match->asset, resolver.sources()[match->source].container.get()};
  }
  return found;
}

absl::StatusOr<Content::Found> Content::Find(const std::string& name) const {
  ASSIGN_OR_RETURN(const auto found, FindAll({name}));
  if (const std::optional<Found>& asset = found[0]) return *asset;
  return absl::NotFoundError(DescribeMiss(name));
}

std::string Content::DescribeMiss(const std::string& name) const {
  std::string hint = never_cooked ? "; nothing is cooked yet, so run contentctl cook" : "";
  if (name.starts_with('/') && !never_cooked) {
    // Searched from the deepest folder of the name that exists.
    std::vector<std::string> paths;
    for (std::string folder = name; paths.empty() && folder != "/";) {
      folder = DirName(folder);
      for (const AssetInfo& near :
           resolver
               .List({.prefix = JoinPath(folder, "") + (folder == "/" ? "" : "/"), .limit = 2000})
               .value_or(Listing{})
               .assets)
        paths.push_back(near.path.str());
    }
    hint = DidYouMean(name, paths);
  }
  if (name.ends_with(".pak")) hint = "; to look into a pak, give it with --from";
  if (hint.empty() && session != nullptr) hint = "; contentctl why tells more";
  return Cat("no asset ", name, hint);
}

}  // namespace content
