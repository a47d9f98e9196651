#include "cooker/cooker.h"

#include <algorithm>

#include "base/log.h"
#include "base/metrics/metrics.h"
#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

using namespace std::chrono_literals;
using Mode = CookerOptions::Mode;

constexpr auto kNever = Linker::Clock::time_point::max();
constexpr auto kPollInterval = 1s;
constexpr auto kLeastPublishInterval = 500ms;
constexpr auto kLeastPublishIntervalWithoutDaemon = 5s;
constexpr int kMostRepairs = 3;

absl::Status CheckProfile(const std::string& root, const std::string& profile) {
  if (BuiltInProfiles().contains(profile)) return absl::OkStatus();
  Diagnostics diagnostics;
  const std::optional<Config> config = LoadConfig(root, diagnostics);
  if (!config)
    return absl::InvalidArgumentError(
        Cat("there is no profile ", Printable(profile),
            " while content.toml has errors: ", FormatDiagnostic(diagnostics.back())));
  if (config->profiles.contains(profile)) return absl::OkStatus();
  std::vector<std::string> names;
  for (const auto& [name, settings] : config->profiles) names.push_back(name);
  return absl::InvalidArgumentError(
      Cat("there is no profile ", Printable(profile), "; the profiles are ", Join(names, ", ")));
}

absl::Status Stopping() { return absl::UnavailableError("contentd is stopping"); }

}  // namespace

Cooker::Cooker(CookerOptions options)
    : options_(std::move(options)),
      paths_(options_.root, {}, options_.content_folder),
      store_(paths_.store_folder()),
      pool_(std::make_unique<JobPool>(store_, options_.worker_program, [this] { Wake(); })) {}

absl::StatusOr<std::unique_ptr<Cooker>> Cooker::Start(CookerOptions options) {
  if (options.profiles.empty()) options.profiles.emplace_back(kDefaultProfile);
  for (const std::string& profile : options.profiles)
    RETURN_IF_ERROR(CheckProfile(options.root, profile));
  std::unique_ptr<Cooker> cooker(new Cooker(std::move(options)));
  for (const std::string& profile : cooker->options_.profiles) cooker->timelines_[profile];
  cooker->pool_->SetWidth(0);
  if (cooker->options_.mode != Mode::kReadOnly)
    RemoveTree(cooker->paths_.scratch_folder()).IgnoreError();
  absl::Status status = cooker->OpenPipeline();
  if (absl::IsDataLoss(status)) {
    if (cooker->options_.mode == Mode::kReadOnly)
      return absl::UnavailableError(
          Cat(std::string(status.message()), "; contentctl cook rebuilds it"));
    cooker->Recover(status);
    status = cooker->OpenPipeline();
  }
  RETURN_IF_ERROR(status);
  cooker->woken_ = cooker->options_.watch != nullptr;
  cooker->thread_ = std::thread(&Cooker::Run, cooker.get());
  return cooker;
}

Cooker::~Cooker() {
  Stop();
  if (thread_.joinable()) thread_.join();
  pool_.reset();
  const bool was_sound =
      pipeline_ != nullptr && pipeline_->is_checked() && options_.mode != Mode::kReadOnly;
  pipeline_.reset();
  timelines_.clear();
  if (was_sound) Catalog::MarkCleanlyClosed(paths_.catalog_path());
}

void Cooker::CloseTimelines() {
  const std::lock_guard lock(mutex_);
  for (auto& [name, timeline] : timelines_) timeline.Close();
}

void Cooker::Stop() {
  CloseTimelines();
  const std::lock_guard lock(mutex_);
  stop_ = true;
  wake_.notify_all();
}

void Cooker::Wake() {
  const std::lock_guard lock(mutex_);
  woken_ = true;
  wake_.notify_all();
}

absl::StatusOr<CookReply> Cooker::Ask(Request request) {
  // A call refers to its caller's stack, so only a cook can be given up on.
  const std::function<bool()> cancelled = std::exchange(request.cook.cancelled, nullptr);
  std::future<absl::StatusOr<CookReply>> answer = request.answer.get_future();
  {
    const std::lock_guard lock(mutex_);
    if (stop_) return Stopping();
    inbox_.push_back(std::move(request));
  }
  Wake();
  while (cancelled && answer.wait_for(100ms) == std::future_status::timeout) {
    if (cancelled()) return absl::CancelledError("the client has gone");
  }
  return answer.get();
}

absl::StatusOr<std::string> Cooker::Activate(const std::string& profile) {
  const std::string& name = profile.empty() ? options_.profiles[0] : profile;
  Timeline* timeline = nullptr;
  {
    const std::lock_guard lock(mutex_);
    if (!timelines_.contains(name)) RETURN_IF_ERROR(CheckProfile(options_.root, name));
    timeline = &timelines_[name];
  }
  if (timeline->Newest() == nullptr)
    RETURN_IF_ERROR(
        Ask({.call = [&](Pipeline& pipeline) { return pipeline.Activate(name, *timeline); },
             .scans = false})
            .status());
  return name;
}

absl::StatusOr<Timeline*> Cooker::TimelineOf(const std::string& profile) {
  ASSIGN_OR_RETURN(const std::string name, Activate(profile));
  const std::lock_guard lock(mutex_);
  return &timelines_[name];
}

absl::StatusOr<CookReply> Cooker::Cook(CookRequest request) {
  if (options_.mode == Mode::kReadOnly)
    return absl::FailedPreconditionError("the project is open only for reading");
  ASSIGN_OR_RETURN(request.profile, Activate(request.profile));
  return Ask({.cook = std::move(request)});
}

absl::StatusOr<CookReply> Cooker::Status(const std::string& profile) {
  ASSIGN_OR_RETURN(const std::string name, Activate(profile));
  ASSIGN_OR_RETURN(Timeline* const timeline, TimelineOf(name));
  CookReply reply;
  const auto call = [&](Pipeline& pipeline) -> absl::Status {
    reply.snapshot = timeline->Newest();
    ASSIGN_OR_RETURN(reply.report, pipeline.MakeReport(name, true));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(Ask({.call = call}).status());
  return reply;
}

absl::StatusOr<Explanation> Cooker::Why(const std::string& profile, const std::string& name,
                                        Look look) {
  ASSIGN_OR_RETURN(const std::string active, Activate(profile));
  absl::StatusOr<Explanation> explanation;
  const auto call = [&](Pipeline& pipeline) {
    return (explanation = pipeline.Why(active, name)).status();
  };
  RETURN_IF_ERROR(
      Ask({.call = call, .scans = look == Look::kAfresh, .is_glance = look != Look::kAfresh})
          .status());
  return explanation;
}

absl::StatusOr<Overview> Cooker::Survey(const std::string& profile) {
  ASSIGN_OR_RETURN(const std::string active, Activate(profile));
  absl::StatusOr<Overview> overview;
  const auto call = [&](Pipeline& pipeline) {
    return (overview = pipeline.Survey(active)).status();
  };
  RETURN_IF_ERROR(Ask({.call = call, .scans = false, .is_glance = true}).status());
  return overview;
}

std::vector<std::string> Cooker::ActiveProfiles() {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> names;
  for (const auto& [name, timeline] : timelines_) names.push_back(name);
  return names;
}

// The walk through the root is made on the caller's thread.
absl::StatusOr<ContentStats> Cooker::Measure(const std::string& profile) {
  ASSIGN_OR_RETURN(const std::string active, Activate(profile));
  ASSIGN_OR_RETURN(const Timeline* timeline, TimelineOf(active));
  ASSIGN_OR_RETURN(ContentStats stats, MeasureContent(*timeline->Newest()));
  const auto call = [&](Pipeline& pipeline) {
    return pipeline.FindSlowestImports(active, stats.slowest_imports);
  };
  RETURN_IF_ERROR(Ask({.call = call, .scans = false}).status());
  return stats;
}

absl::StatusOr<Diagnostics> Cooker::CheckSizes(const std::string& profile) {
  ASSIGN_OR_RETURN(const std::string active, Activate(profile));
  ASSIGN_OR_RETURN(const Timeline* timeline, TimelineOf(active));
  Project project = paths_;
  const auto call = [&](Pipeline& pipeline) {
    project = pipeline.project();
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(Ask({.call = call, .scans = false}).status());
  return CheckBudgets(project, active, *timeline->Newest());
}

absl::StatusOr<CleanReport> Cooker::Clean(const CleanRequest& request) {
  absl::StatusOr<CleanReport> report;
  RETURN_IF_ERROR(Ask({.call = [&](Pipeline& pipeline) {
                    return (report = pipeline.Clean(request)).status();
                  }}).status());
  return report;
}

absl::StatusOr<MoveReport> Cooker::Move(const std::string& from, const std::string& to) {
  absl::StatusOr<MoveReport> report;
  RETURN_IF_ERROR(
      Ask({.call = [&](Pipeline& pipeline) { return pipeline.Move(from, to, report); }}).status());
  return report;
}

absl::StatusOr<ScenePreview> Cooker::Preview(const std::string& profile, const std::string& source,
                                             const std::string& text,
                                             std::shared_ptr<const Snapshot>& snapshot) {
  ASSIGN_OR_RETURN(const std::string active, Activate(profile));
  ASSIGN_OR_RETURN(Timeline* const timeline, TimelineOf(active));
  absl::StatusOr<ScenePreview> preview;
  const auto call = [&](Pipeline& pipeline) {
    snapshot = timeline->Newest();
    return (preview = pipeline.Preview(active, source, text)).status();
  };
  RETURN_IF_ERROR(Ask({.call = call, .scans = false}).status());
  return preview;
}

void Cooker::Run() {
  std::unique_lock lock(mutex_);
  while (true) {
    const auto is_woken = [&] { return woken_ || stop_; };
    if (const Clock::time_point until = std::min({wake_at_, poll_at_, publish_at_});
        until == kNever) {
      wake_.wait(lock, is_woken);
    } else {
      wake_.wait_until(lock, until, is_woken);
    }
    requests_.splice(requests_.end(), inbox_);
    if (stop_) break;
    woken_ = false;
    // After a failure only a command, or the time for another try, opens the pipeline again.
    if (pipeline_ == nullptr && Clock::now() < wake_at_) {
      requests_.remove_if([&](Request& request) {
        if (request.is_glance) request.answer.set_value(last_failure_);
        return request.is_glance;
      });
      if (requests_.empty()) continue;
    }
    lock.unlock();
    wake_at_ = kNever;
    if (const absl::Status status = Step(); !status.ok()) Recover(status);
    lock.lock();
  }
  for (Request& request : requests_) request.answer.set_value(Stopping());
}

absl::Status Cooker::OpenPipeline() {
  scanned_ = false;
  ASSIGN_OR_RETURN(pipeline_, Pipeline::Open({paths_, options_.mode == Mode::kReadOnly,
                                              options_.watch, store_, *pool_, imported_}));
  std::vector<std::pair<std::string, Timeline*>> active;
  {
    const std::lock_guard lock(mutex_);
    for (auto& [name, timeline] : timelines_) active.emplace_back(name, &timeline);
  }
  for (const auto& [name, timeline] : active) RETURN_IF_ERROR(pipeline_->Activate(name, *timeline));
  return absl::OkStatus();
}

absl::Status Cooker::Step() {
  if (pipeline_ == nullptr) RETURN_IF_ERROR(OpenPipeline());
  RETURN_IF_ERROR(ScanForRequests());
  JoinTeam();
  RETURN_IF_ERROR(AnswerCalls());
  return cooking_ || options_.mode == Mode::kAutomatic ? CookSome() : absl::OkStatus();
}

absl::Status Cooker::ScanForRequests() {
  std::vector<Request*> fresh;
  for (Request& request : requests_) {
    if (request.scans && request.epoch == 0) fresh.push_back(&request);
  }
  Hints hints = options_.watch != nullptr ? options_.watch->TakeHints(!fresh.empty())
                                          : Hints{.everything = !fresh.empty()};
  const bool is_first = !scanned_ && (options_.watch != nullptr || !fresh.empty());
  hints.everything |= is_first;
  hints.polled = options_.watch != nullptr && (!fresh.empty() || Clock::now() >= poll_at_);
  if (hints.empty()) return absl::OkStatus();
  // A project's first cook is sure to need workers.
  if (is_first && pipeline_->is_new() && !fresh.empty() && !fresh[0]->call &&
      fresh[0]->cook.jobs == 0)
    pool_->WarmUp();
  const Clock::time_point seen = Clock::now();
  RETURN_IF_ERROR(pipeline_->Scan(hints));
  if (!oldest_change_ && !is_first && !hints.paths.empty())
    oldest_change_ = {pipeline_->epoch(), seen, pipeline_->generations_made()};
  scanned_ = true;
  if (options_.watch != nullptr && (hints.polled || poll_at_ == kNever))
    poll_at_ = pipeline_->needs_polling() ? Clock::now() + kPollInterval : kNever;

  bool retry = is_first && options_.mode == Mode::kAutomatic;
  for (Request* request : fresh) {
    request->epoch = pipeline_->epoch();
    if (request->call) continue;
    cooking_ = true;
    frozen_ |= request->cook.frozen;
    retry |= !request->cook.only_barrier;
    if (request->cook.jobs != 0) pool_->SetWidth(request->cook.jobs);
  }
  if (retry) pipeline_->Retry();
  return absl::OkStatus();
}

void Cooker::JoinTeam() {
  const TeamSettings& wanted = pipeline_->project().config().team;
  if (options_.connect_team == nullptr || wanted == team_settings_) return;
  team_settings_ = wanted;
  team_ = wanted.servers.empty() ? nullptr : options_.connect_team(wanted, options_.root);
  pool_->SetTeam(team_);
}

absl::Status Cooker::AnswerCalls() {
  for (auto request = requests_.begin(); request != requests_.end();) {
    if (!request->call) {
      ++request;
      continue;
    }
    RETURN_IF_ERROR(request->call(*pipeline_));
    request->answer.set_value(CookReply{});
    request = requests_.erase(request);
  }
  return absl::OkStatus();
}

absl::Status Cooker::CookSome() {
  ASSIGN_OR_RETURN(wake_at_, pipeline_->Advance(frozen_));
  SetLevel(Level::kQueue, pending_count_ = pipeline_->PendingCount());
  std::vector<Request*> ready;
  for (Request& request : requests_) {
    const CookRequest& cook = request.cook;
    if (cook.assets.empty() ? pipeline_->IsLinkedUpTo(request.epoch)
                            : pipeline_->Hurry(cook.profile, cook.assets, request.epoch)) {
      ready.push_back(&request);
    } else if (!cook.assets.empty() && request.tidied++ == 0) {
      wake_at_ = Clock::now();  // To start what was just hurried.
    }
  }
  if (!pipeline_->CanPublish()) return absl::OkStatus();

  // A long cook publishes as it goes, and spends at most a tenth of its time on that.
  const bool idle = pending_count_ == 0;
  if (!idle && publish_at_ == kNever)
    publish_at_ = Clock::now() + std::max<Clock::duration>(options_.watch != nullptr
                                                               ? kLeastPublishInterval
                                                               : kLeastPublishIntervalWithoutDaemon,
                                                           9 * last_publish_time_);
  if (!idle && ready.empty() && Clock::now() < publish_at_) return absl::OkStatus();
  RETURN_IF_ERROR(Publish());
  RETURN_IF_ERROR(AnswerCooks(ready));
  failures_ = 0;
  if (pipeline_->awaits_git()) wake_at_ = std::min(wake_at_, Clock::now() + kPollInterval / 4);
  if (pipeline_->PendingCount() != pending_count_) wake_at_ = Clock::now();
  if (pipeline_->PendingCount() > 0 || !requests_.empty()) return absl::OkStatus();
  cooking_ = frozen_ = false;
  pool_->SetWidth(0);
  return options_.watch != nullptr ? pipeline_->UseIdleTime() : absl::OkStatus();
}

absl::Status Cooker::Publish() {
  const Clock::time_point start = Clock::now();
  publish_at_ = kNever;
  RETURN_IF_ERROR(pipeline_->Publish(frozen_));
  last_publish_time_ = Clock::now() - start;
  TimeChange();
  return absl::OkStatus();
}

void Cooker::TimeChange() {
  if (!oldest_change_ || !pipeline_->IsLinkedUpTo(oldest_change_->epoch)) return;
  if (pipeline_->generations_made() != oldest_change_->generations)
    Observe(Timing::kSaveToPublish,
            std::chrono::duration<double>(Clock::now() - oldest_change_->seen).count());
  oldest_change_.reset();
}

absl::Status Cooker::AnswerCooks(const std::vector<Request*>& ready) {
  if (std::any_of(ready.begin(), ready.end(),
                  [](const Request* request) { return !request->cook.only_barrier; })) {
    RETURN_IF_ERROR(pipeline_->Tidy(frozen_));
    RETURN_IF_ERROR(Publish());
  }
  for (Request* request : ready) {
    const CookRequest& cook = request->cook;
    // Publishing and tidying may have turned up more that was saved before the call.
    if (cook.assets.empty() && !pipeline_->IsLinkedUpTo(request->epoch) &&
        ++request->tidied <= kMostRepairs)
      continue;
    CookReply reply;
    if (!cook.only_barrier) {
      ASSIGN_OR_RETURN(reply.report, pipeline_->MakeReport(cook.profile, false));
      reply.report.imported.assign(imported_.begin(), imported_.end());
      imported_.clear();
      if (const auto trouble = team_ == nullptr ? std::nullopt : team_->TakeTrouble()) {
        Diagnostics warning = {{Severity::kWarning, "team-unavailable", kConfigFileName, *trouble}};
        pipeline_->project().config().Regrade(warning);
        reply.report.diagnostics.push_back(warning[0]);
      }
    }
    {
      const std::lock_guard lock(mutex_);
      reply.snapshot = timelines_[cook.profile].Newest();
    }
    request->answer.set_value(std::move(reply));
    requests_.remove_if([&](const Request& other) { return &other == request; });
  }
  return absl::OkStatus();
}

// Drops the pipeline, and with it everything since the last commit. A damaged catalog is made again
// at once. Any other failure goes to those who wait, and is tried again later.
void Cooker::Recover(const absl::Status& failure) {
  pipeline_.reset();
  poll_at_ = publish_at_ = kNever;
  oldest_change_.reset();
  ++failures_;
  last_failure_ = absl::UnavailableError(failure.message());
  const bool damaged = absl::IsDataLoss(failure) && options_.mode != Mode::kReadOnly;
  LogWarning(Cat(std::string(failure.message()),
                 damaged ? "; rebuilding the catalog" : "; the last generation stays"));
  if (damaged && Catalog::Destroy(paths_.catalog_path()).ok() && failures_ <= kMostRepairs) {
    for (Request& request : requests_) request.epoch = 0;
    wake_at_ = Clock::now();
    return;
  }
  for (Request& request : requests_) request.answer.set_value(last_failure_);
  requests_.clear();
  cooking_ = frozen_ = false;
  wake_at_ = options_.mode == Mode::kAutomatic
                 ? Clock::now() + std::min(failures_, 10) * kPollInterval
                 : kNever;
}

}  // namespace content
