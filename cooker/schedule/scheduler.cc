#include "cooker/schedule/scheduler.h"

#include <algorithm>

#include "base/log.h"
#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

using namespace std::chrono_literals;

constexpr auto kNever = CookLoop::Clock::time_point::max();
constexpr int kMostRebuilds = 3;

absl::Status CheckProfileName(const Project& paths, const std::string& profile) {
  if (BuiltInProfiles().contains(profile)) return absl::OkStatus();
  Diagnostics diagnostics;
  const std::optional<Config> config = LoadConfig(paths.root(), paths.kinds(), diagnostics);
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

Project PathsOf(const CookerOptions& options, const KindTable& kinds) {
  Diagnostics reported_later;
  Config config = LoadConfig(options.root, kinds, reported_later).value_or(Config{});
  const std::string folder = options.content_folder.empty()
                                 ? ConfiguredContentFolder(options.root, config)
                                 : options.content_folder;
  return {options.root, std::move(config), kinds, folder};
}

absl::Status Stopping() { return absl::UnavailableError("contentd is stopping"); }

}  // namespace

Scheduler::Scheduler(CookerOptions options, const KindTable& kinds)
    : options_(std::move(options)),
      paths_(PathsOf(options_, kinds)),
      project_folder_(Stat(options_.root).value_or(FileStat{})),
      profiles_(options_.profiles, options_.rest_after),
      store_(paths_.store_folder()),
      workers_(options_.worker_program) {}

absl::StatusOr<std::unique_ptr<Scheduler>> Scheduler::Start(CookerOptions options,
                                                            const KindTable& kinds) {
  if (options.profiles.empty()) options.profiles.emplace_back(kDefaultProfile);
  const bool read_only = options.mode == CookMode::kReadOnly;
  std::unique_ptr<Scheduler> scheduler(new Scheduler(std::move(options), kinds));
  const Project& paths = scheduler->paths_;
  for (const std::string& profile : scheduler->options_.profiles)
    RETURN_IF_ERROR(CheckProfileName(paths, profile));
  if (read_only || scheduler->options_.is_for_cleaning)
    scheduler->took_reserve_ = ReleaseReserveIfFull(paths);
  absl::Status status = Catalog::Diagnose(paths.catalog_path(), scheduler->Open());
  if (absl::IsDataLoss(status)) {
    if (read_only)
      return absl::UnavailableError(
          Cat(std::string(status.message()), "; contentctl cook rebuilds it"));
    scheduler->Recover(status);
    status = scheduler->Open();
  }
  if (!status.ok()) return read_only ? status : WithFileSystemCause(paths, status);
  if (!read_only) RemoveTree(paths.scratch_folder()).IgnoreError();
  scheduler->woken_ = scheduler->options_.watch != nullptr;
  scheduler->thread_ = std::thread(&Scheduler::Run, scheduler.get());
  return scheduler;
}

Scheduler::~Scheduler() {
  Stop();
  if (thread_.joinable()) thread_.join();
  const bool was_sound =
      loop_ != nullptr && loop_->is_catalog_checked() && options_.mode != CookMode::kReadOnly;
  loop_.reset();
  profiles_.Clear();
  readers_.reset();
  if (was_sound) Catalog::MarkCleanlyClosed(paths_.catalog_path());
  if (took_reserve_) KeepReserve(paths_);
}

void Scheduler::Stop() {
  CloseTimelines();
  {
    const std::lock_guard lock(mutex_);
    stop_ = true;
    wake_.notify_all();
  }
  workers_.budget().Reconsider();
}

void Scheduler::Wake() {
  {
    const std::lock_guard lock(mutex_);
    woken_ = true;
  }
  wake_.notify_one();
}

absl::StatusOr<CookState> Scheduler::Ask(Request request) {
  // The other types refer to their caller's stack, so only a cook can be given up on.
  const std::function<bool()> cancelled = std::exchange(request.cook.cancelled, nullptr);
  std::future<absl::StatusOr<CookState>> answer = request.answer.get_future();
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

std::vector<std::string> Scheduler::ActiveProfiles() {
  std::vector<std::string> names;
  for (const auto& [name, timeline] : profiles_.All()) names.push_back(name);
  return names;
}

absl::StatusOr<Timeline*> Scheduler::TimelineOf(const std::string& profile) {
  const std::string& name = NameOf(profile);
  if (!profiles_.Has(name)) RETURN_IF_ERROR(CheckProfileName(paths_, name));
  const ProfileList::Asked asked = profiles_.AskFor(name);
  if (asked.was_resting) Wake();
  if (const std::lock_guard lock(mutex_);
      shown_.contains(name) && asked.timeline->Newest() != nullptr)
    return asked.timeline;
  RETURN_IF_ERROR(
      Ask({.type = Request::Type::kCall,
           .call = [&](OpenProject& open) { return open.TakeUp(name, *asked.timeline); },
           .scans = false})
          .status());
  return asked.timeline;
}

absl::StatusOr<CookState> Scheduler::Cook(CookRequest request) {
  if (options_.mode == CookMode::kReadOnly)
    return absl::FailedPreconditionError("the project is open only for reading");
  request.profile = NameOf(request.profile);
  RETURN_IF_ERROR(TimelineOf(request.profile).status());
  return Ask({.cook = std::move(request)});
}

absl::Status Scheduler::QueryAfresh(const std::string& profile, const CookQuery& query,
                                    bool hash_everything) {
  RETURN_IF_ERROR(TimelineOf(profile).status());
  ASSIGN_OR_RETURN(const CookState state,
                   Ask({.type = Request::Type::kQuery,
                        .cook = {.profile = NameOf(profile), .hash_everything = hash_everything},
                        .query = query}));
  return state.read ? query(state) : absl::OkStatus();
}

absl::Status Scheduler::QueryPublished(const std::string& profile, const CookQuery& query) {
  ASSIGN_OR_RETURN(const Timeline* timeline, TimelineOf(profile));
  std::unique_lock lock(mutex_);
  CookState state = shown_.at(NameOf(profile));
  const std::shared_ptr<CatalogReaders> readers = readers_;
  lock.unlock();
  state.snapshot = timeline->Newest();
  if (!state.read) {
    ASSIGN_OR_RETURN(state.read, readers->Begin());
  }
  return query(state);
}

absl::Status Scheduler::Call(const std::function<absl::Status(OpenProject&)>& call, bool repairs) {
  return Ask({.type = Request::Type::kCall, .call = call, .repairs = repairs}).status();
}

absl::Status Scheduler::failure() {
  const std::lock_guard lock(mutex_);
  return failure_;
}

void Scheduler::Run() {
  pthread_setname_np(pthread_self(), "scheduler");
  std::unique_lock lock(mutex_);
  while (true) {
    const auto is_woken = [&] { return woken_ || stop_; };
    if (wake_at_ == kNever) {
      wake_.wait(lock, is_woken);
    } else {
      wake_.wait_until(lock, wake_at_, is_woken);
    }
    requests_.splice(requests_.end(), inbox_);
    if (stop_) break;
    woken_ = false;
    // After a failure only a request, or the time for another try, opens the project again.
    if (loop_ == nullptr && requests_.empty() && Clock::now() < wake_at_) continue;
    lock.unlock();
    if (absl::Status status = Step(); !status.ok()) Recover(std::move(status));
    lock.lock();
  }
  for (Request& request : requests_) request.answer.set_value(Stopping());
}

absl::Status Scheduler::Open() {
  RETURN_IF_ERROR(CheckProjectFolder(paths_.root(), project_folder_));
  if (options_.mode != CookMode::kReadOnly) {
    content_lock_.reset();
    ASSIGN_OR_RETURN(content_lock_, ClaimContentFolder(paths_));
    if (!took_reserve_ && !options_.is_for_cleaning && requests_.empty()) KeepReserve(paths_);
  }
  ASSIGN_OR_RETURN(std::unique_ptr<OpenProject> open,
                   OpenProject::Open({paths_, options_.mode == CookMode::kReadOnly, options_.watch,
                                      store_, workers_, team_, imported_, [this] { Wake(); }}));
  const auto show = [this, readers = open->readers()](std::vector<CookState> states,
                                                      size_t pending) {
    pending_count_ = pending;
    const std::lock_guard lock(mutex_);
    for (CookState& state : states) shown_[state.profile.name] = std::move(state);
    readers_ = readers;
    failure_ = absl::OkStatus();
  };
  loop_ = std::make_unique<CookLoop>(
      std::move(open), CookLoop::Parts{options_.mode, profiles_, requests_,
                                       [this](const TeamSettings& team) { JoinTeam(team); }, show});
  absl::Status status = loop_->TakeUpProfiles();
  if (!status.ok()) loop_.reset();
  return status;
}

absl::Status Scheduler::Step() {
  if (deletion_ && requests_.empty() && !deletion_->IsOver(paths_.content_folder())) {
    wake_at_ = Clock::now() + 250ms;
    return absl::OkStatus();
  }
  deletion_.reset();
  if (loop_ == nullptr) RETURN_IF_ERROR(Open());
  const absl::StatusOr<Clock::time_point> again = loop_->Step();
  // If those have changed, whatever else failed is only a consequence.
  if (!again.ok()) RETURN_IF_ERROR(loop_->CheckSurroundings());
  ASSIGN_OR_RETURN(wake_at_, again);
  if (loop_->has_published()) failures_ = 0;
  return absl::OkStatus();
}

void Scheduler::JoinTeam(const TeamSettings& wanted) {
  if (options_.connect_team == nullptr || wanted == team_settings_) return;
  team_settings_ = wanted;
  team_ = wanted.servers.empty() ? nullptr : options_.connect_team(wanted, options_.root);
}

// Drops the loop, and with it everything since the last commit. A damaged catalog is made again at
// once. Any other failure goes to those who wait, and is tried again later.
void Scheduler::Recover(absl::Status failure) {
  loop_.reset();
  failure = Catalog::Diagnose(paths_.catalog_path(), std::move(failure));
  ++failures_;
  if (!Exists(paths_.catalog_path())) {
    deletion_.emplace();
  } else if (options_.mode != CookMode::kReadOnly) {
    failure = WithFileSystemCause(paths_, failure);
  }
  const absl::Status answer =
      absl::IsInternal(failure) ? failure : absl::UnavailableError(failure.message());
  {
    const std::lock_guard lock(mutex_);
    failure_ = answer;
  }
  const bool damaged = absl::IsDataLoss(failure) && options_.mode != CookMode::kReadOnly;
  LogWarning(Cat(std::string(failure.message()),
                 damaged ? "; rebuilding the catalog" : "; the last generation stays"));
  const bool rebuilds =
      damaged && Catalog::Destroy(paths_.catalog_path()).ok() && failures_ <= kMostRebuilds;
  requests_.remove_if([&](Request& request) {
    request.epoch = 0;
    // A query needs no commit to be answered, as on a full disk.
    if (rebuilds || (request.query && !std::exchange(request.has_failed_once, true))) return false;
    request.answer.set_value(answer);
    return true;
  });
  wake_at_ =
      options_.mode == CookMode::kAutomatic ? Clock::now() + std::min(failures_, 10) * 1s : kNever;
  if (rebuilds || !requests_.empty()) wake_at_ = Clock::now();
}

}  // namespace content
