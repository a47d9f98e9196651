#include "cooker/schedule/cook_loop.h"

#include <algorithm>

#include "base/metrics/metrics.h"
#include "base/status.h"
#include "cooker/schedule/barrier.h"
#include "cooker/schedule/publish_roots.h"

namespace content {
namespace {

using namespace std::chrono_literals;
using Type = Request::Type;

constexpr auto kNever = CookLoop::Clock::time_point::max();
constexpr auto kPollInterval = 1s;
constexpr auto kShortPublishInterval = 500ms;
constexpr auto kLongPublishInterval = 5s;
// Publishing this many sources costs little more than publishing one.
constexpr size_t kFewSources = 64;
constexpr int kMostTidyings = 3;

}  // namespace

CookLoop::CookLoop(std::unique_ptr<OpenProject> open, Parts parts)
    : open_(std::move(open)),
      parts_(std::move(parts)),
      watch_(open_->surroundings().watch),
      sources_(open_->sources()),
      cooking_(parts_.mode == CookMode::kAutomatic) {}

absl::Status CookLoop::TakeUpProfiles() {
  const auto lock = open_->Lock();
  for (const auto& [name, timeline] : parts_.profiles.All())
    RETURN_IF_ERROR(open_->TakeUp(name, *timeline));
  SizeBudget();
  Show();
  return absl::OkStatus();
}

absl::StatusOr<CookLoop::Clock::time_point> CookLoop::Step() {
  const auto lock = open_->Lock();
  wake_at_ = kNever;
  RETURN_IF_ERROR(Scan());
  SizeBudget();
  RETURN_IF_ERROR(RunCalls());
  RETURN_IF_ERROR(AnswerQueries());
  RETURN_IF_ERROR(Link());
  RETURN_IF_ERROR(PublishIfDue());
  RETURN_IF_ERROR(AnswerQueries());
  if (CountPending() <= kFewSources || Clock::now() > shown_at_ + 100ms) Show();
  return std::min({wake_at_, poll_at_, draining_ ? kNever : publish_at_});
}

absl::Status CookLoop::Scan() {
  if (std::any_of(open_->profiles().begin(), open_->profiles().end(),
                  [](const auto& entry) { return entry.second.runner->holds_scans(); })) {
    poll_at_ = std::max(poll_at_, Clock::now() + kPollInterval);
    WakeBy(Clock::now() + 10ms);
    return absl::OkStatus();
  }
  std::vector<Request*> fresh;
  for (Request& request : parts_.requests) {
    if (!request.is_scanned()) fresh.push_back(&request);
  }
  Hints hints =
      watch_ != nullptr ? watch_->TakeHints(!fresh.empty()) : Hints{.everything = !fresh.empty()};
  const bool is_first = !scanned_ && (watch_ != nullptr || !fresh.empty());
  hints.contents = std::any_of(fresh.begin(), fresh.end(), [](const Request* request) {
    return request->cook.hash_everything;
  });
  hints.everything |= is_first || hints.contents;
  hints.polled = watch_ != nullptr && (!fresh.empty() || Clock::now() >= poll_at_);
  if (hints.empty()) return absl::OkStatus();
  // A project's first cook is sure to need workers.
  if (is_first && open_->catalog().is_new() && !fresh.empty() && fresh[0]->type == Type::kCook &&
      fresh[0]->cook.jobs == 0)
    open_->surroundings().workers.WarmUp();

  const Clock::time_point seen = Clock::now();
  RETURN_IF_ERROR(sources_.Scan(hints));
  scanned_ = true;
  if (!oldest_save_ && !is_first && !hints.paths.empty()) oldest_save_ = {sources_.epoch(), seen};
  if (watch_ != nullptr && (hints.polled || poll_at_ == kNever))
    poll_at_ = sources_.needs_polling() ? Clock::now() + kPollInterval : kNever;
  StartCooks(fresh, is_first);
  return absl::OkStatus();
}

void CookLoop::StartCooks(const std::vector<Request*>& fresh, bool is_first) {
  bool retry = is_first && parts_.mode == CookMode::kAutomatic;
  for (Request* request : fresh) {
    request->epoch = sources_.epoch();
    if (request->type != Type::kCook) continue;
    cooking_ = true;
    if (request->cook.jobs != 0) jobs_ = request->cook.jobs;
    if (request->cook.only_barrier && !request->cook.frozen) continue;
    retry = true;
    // It holds for whatever is left when the cook has its answer, until another says otherwise.
    frozen_ = std::any_of(parts_.requests.begin(), parts_.requests.end(),
                          [](const Request& other) { return other.cook.frozen; });
  }
  if (retry) sources_.Retry();
}

void CookLoop::SizeBudget() {
  const Config& config = sources_.project().config();
  parts_.join_team(config.team);
  const std::tuple budget(jobs_ != 0 ? jobs_ : size_t{config.total_limits.threads},
                          config.total_limits.memory_mb, open_->surroundings().team != nullptr);
  if (std::exchange(budget_, budget) == budget) return;
  JobBudget& jobs = open_->surroundings().workers.budget();
  jobs.SetSize(std::get<0>(budget), std::get<1>(budget));
  open_->background().SetSize(jobs.threads(), std::get<2>(budget));
}

absl::Status CookLoop::RunCalls() {
  for (auto next = parts_.requests.begin(); next != parts_.requests.end();) {
    Request& request = *next++;
    if (!request.call || !request.is_scanned()) continue;
    RETURN_IF_ERROR(request.call(*open_));
    request.call = nullptr;
    Show();
    if (!request.repairs) Answer(request, CookState{});
  }
  return absl::OkStatus();
}

absl::Status CookLoop::Link() {
  if (cooking_) {
    sources_.AssignIdentity(CurrentIntent());
    // A barrier with nothing to cook repairs nothing, so that validate sees the root as it is.
    if (sources_.TakeRetried() || (CountPending() > 0 && payloads_checked_ != sources_.epoch())) {
      payloads_checked_ = sources_.epoch();
      RebuildDamagedRoots(*open_);
    }
  }
  for (const Background::Then& then : open_->background().TakeFinished()) then();
  for (auto& [name, profile] : open_->profiles()) {
    using Pace = LinkRunner::Pace;
    profile.runner->SetForeground(parts_.profiles.IsOwn(name) || HasBarrierFor(name));
    ASSIGN_OR_RETURN(const Clock::time_point again,
                     profile.runner->Advance(draining_                    ? Pace::kFollowersOnly
                                             : cooking_ && IsWanted(name) ? Pace::kAll
                                                                          : Pace::kFinishOnly));
    WakeBy(again);
  }
  // Commits look at files again, and may have found more to do.
  sources_.Rescan();
  if (cooking_) {
    const size_t pending = CountPending();
    sources_.AssignIdentity(CurrentIntent());
    if (CountPending() != pending) WakeBy(Clock::now());
  }
  return open_->catalog().status();
}

absl::Status CookLoop::PublishIfDue() {
  if (parts_.mode == CookMode::kReadOnly) return absl::OkStatus();
  const std::vector<Request*> passed = PassedBarriers();
  const bool is_due = (IsPublishDue() || !passed.empty()) && !WaitsForRestOfSave();
  const bool drains = is_due && HasFollowers();
  if (std::exchange(draining_, drains) != drains) WakeBy(Clock::now());
  if (!is_due || draining_) return absl::OkStatus();
  if (CountUnpublished() > 0 && RebuildDamagedRoots(*open_)) {
    WakeBy(Clock::now());
    return absl::OkStatus();
  }

  const size_t pending = CountPending();
  RETURN_IF_ERROR(Publish());
  RETURN_IF_ERROR(AnswerCooks(passed));
  if (!cooking_) return absl::OkStatus();
  // Writing metas, or finding that git has finished, may have turned up more.
  sources_.AssignIdentity(CurrentIntent());
  if (sources_.must_look_again()) WakeBy(Clock::now() + kPollInterval / 4);
  if (CountPending() != pending) WakeBy(Clock::now());
  if (CountPending() > 0 || !parts_.requests.empty()) return absl::OkStatus();
  cooking_ = parts_.mode == CookMode::kAutomatic;
  // The watcher takes up again what the frozen cook set aside.
  if (std::exchange(frozen_, false) && cooking_) WakeBy(Clock::now());
  jobs_ = 0;
  return watch_ != nullptr ? UseIdleTime(*open_) : absl::OkStatus();
}

// A long cook publishes as it goes, and spends at most a tenth of its time on that. A save that is
// done does not wait for the rest.
bool CookLoop::IsPublishDue() {
  const bool is_dirty = open_->catalog().has_uncommitted_changes();
  for (const Request& request : parts_.requests) {
    if (request.is_scanned() && (request.repairs || request.type == Type::kQuery)) return true;
  }
  if (!cooking_) return is_dirty && watch_ != nullptr;
  if (CountPending() == 0) return true;
  const Clock::time_point now = Clock::now();
  unpublished_since_ = std::min(unpublished_since_, now);
  // Whatever is published halfway must be placed again in the next stage, so that is put off while
  // many sources are done and many are to come.
  if (watch_ == nullptr || (CountPending() > kFewSources && CountUnpublished() > kFewSources))
    put_off_at_ = now;
  publish_at_ =
      std::max(unpublished_since_ + 9 * publish_took_,
               std::min(unpublished_since_ + kLongPublishInterval,
                        std::max(unpublished_since_, put_off_at_) + kShortPublishInterval));
  if (now >= publish_at_) return true;
  if (watch_ == nullptr ||
      (CountUnpublished() > kFewSources && now < published_at_ + 9 * publish_took_))
    return false;
  return std::any_of(open_->profiles().begin(), open_->profiles().end(), [](const auto& entry) {
    LinkRunner& runner = *entry.second.runner;
    return runner.unpublished().sources > 0 && entry.second.can_publish() &&
           !runner.tasks().HasTaskFrom(runner.unpublished().newest);
  });
}

// All profiles are published together. One that is halfway through a save, such as a move, gets a
// moment to finish it, or its subscribers would reload twice.
bool CookLoop::WaitsForRestOfSave() {
  constexpr auto kMoment = 100ms;
  const Clock::time_point now = Clock::now();
  if (watch_ == nullptr || now >= publish_at_) return false;
  return std::any_of(open_->profiles().begin(), open_->profiles().end(), [&](const auto& entry) {
    const auto since = entry.second.runner->HalfwaySince();
    if (!since || now >= *since + kMoment) return false;
    WakeBy(*since + kMoment);
    return true;
  });
}

absl::Status CookLoop::Publish() {
  const Clock::time_point start = Clock::now();
  std::vector<Request*> repairs;
  for (Request& request : parts_.requests) {
    if (request.repairs && !request.call) repairs.push_back(&request);
  }
  RETURN_IF_ERROR(sources_.CheckSurroundings());
  ASSIGN_OR_RETURN(const bool made_a_generation,
                   PublishRoots(*open_, {cooking_, cooking_ || !repairs.empty(), CurrentIntent()}));
  has_published_ = true;
  publish_at_ = unpublished_since_ = kNever;
  published_at_ = Clock::now();
  publish_took_ = published_at_ - start;
  TimeSave(made_a_generation);
  Show();
  for (const Request* request : repairs) Answer(*request, CookState{});
  return absl::OkStatus();
}

void CookLoop::TimeSave(bool made_a_generation) {
  if (!oldest_save_ || !cooking_) return;
  oldest_save_->made_a_generation |= made_a_generation;
  for (const auto& [name, profile] : open_->profiles()) {
    if (parts_.profiles.IsOwn(name) && profile.runner->tasks().HasTaskUpTo(oldest_save_->epoch))
      return;
  }
  if (oldest_save_->made_a_generation)
    Observe(Timing::kSaveToPublish,
            std::chrono::duration<double>(Clock::now() - oldest_save_->seen).count());
  oldest_save_.reset();
}

Intent CookLoop::CurrentIntent() const {
  if (frozen_) return Intent::kFrozen;
  Intent intent = Intent::kWatch;
  for (const Request& request : parts_.requests) {
    if (request.type == Type::kCook && request.is_scanned())
      intent = std::max(intent, request.cook.only_barrier ? Intent::kBarrier : Intent::kCook);
  }
  return intent;
}

bool CookLoop::HasBarrierFor(const std::string& profile) const {
  return std::any_of(parts_.requests.begin(), parts_.requests.end(), [&](const Request& request) {
    return request.type == Type::kCook && request.cook.profile == profile;
  });
}

bool CookLoop::IsWanted(const std::string& profile) const {
  return !parts_.profiles.IsResting(profile) || HasBarrierFor(profile);
}

size_t CookLoop::CountPending() const {
  size_t count = 0;
  for (const auto& [name, profile] : open_->profiles())
    count += IsWanted(name) ? profile.runner->tasks().size() : 0;
  return count;
}

size_t CookLoop::CountUnpublished() const {
  size_t count = 0;
  for (const auto& [name, profile] : open_->profiles())
    count += profile.can_publish() ? profile.runner->unpublished().sources : 0;
  return count;
}

bool CookLoop::HasFollowers() const {
  return std::any_of(open_->profiles().begin(), open_->profiles().end(), [](const auto& entry) {
    return entry.second.can_publish() && !entry.second.runner->tasks().followers().empty();
  });
}

std::vector<Request*> CookLoop::PassedBarriers() {
  std::vector<Request*> passed;
  for (Request& request : parts_.requests) {
    if (request.type != Type::kCook || !request.is_scanned()) continue;
    if (HasPassedBarrier(*open_, request.cook.profile, request.cook.assets, request.epoch)) {
      passed.push_back(&request);
    } else if (!request.cook.assets.empty() && request.passes++ == 0) {
      WakeBy(Clock::now());  // To start what was just prioritised.
    }
  }
  return passed;
}

absl::Status CookLoop::AnswerCooks(const std::vector<Request*>& passed) {
  if (std::any_of(passed.begin(), passed.end(),
                  [](const Request* request) { return !request->cook.only_barrier; })) {
    RETURN_IF_ERROR(TidyUp(*open_, CurrentIntent()));
    RETURN_IF_ERROR(Publish());
  }
  for (Request* request : passed) {
    const CookRequest& cook = request->cook;
    // Publishing and tidying may have turned up more that was saved before the call.
    if (cook.assets.empty() && !HasPassedBarrier(*open_, cook.profile, {}, request->epoch) &&
        ++request->passes <= kMostTidyings) {
      WakeBy(Clock::now());
      continue;
    }
    CookState state = StateOf(cook.profile);
    if (!cook.only_barrier) {
      const Surroundings& around = open_->surroundings();
      ASSIGN_OR_RETURN(state.read, open_->readers()->Begin());
      state.imported.assign(around.imported.begin(), around.imported.end());
      around.imported.clear();
      if (around.team != nullptr) state.team_trouble = around.team->TakeTrouble();
    }
    // The time without a client counts from here.
    parts_.profiles.AskFor(cook.profile);
    Answer(*request, std::move(state));
  }
  return absl::OkStatus();
}

// A reader's connection sees only what is committed. Where that would mean publishing much of a
// long cook, or cannot be done at all, the query is run here instead.
absl::Status CookLoop::AnswerQueries() {
  Catalog& catalog = open_->catalog();
  for (auto next = parts_.requests.begin(); next != parts_.requests.end();) {
    Request& request = *next++;
    if (request.type != Type::kQuery || !request.is_scanned()) continue;
    CookState state = StateOf(request.cook.profile);
    if (!catalog.has_uncommitted_changes()) {
      ASSIGN_OR_RETURN(state.read, open_->readers()->Begin());
      Answer(request, std::move(state));
    } else if (parts_.mode == CookMode::kReadOnly || request.has_failed_once ||
               CountUnpublished() > kFewSources || request.passes++ > 0) {
      state.read = [&](const std::function<void(Database&)>& read) {
        read(catalog.database());
        return catalog.status();
      };
      RETURN_IF_ERROR(request.query(state));
      Answer(request, CookState{});
    }
  }
  return absl::OkStatus();
}

void CookLoop::Answer(const Request& request, absl::StatusOr<CookState> state) {
  const auto found = std::find_if(parts_.requests.begin(), parts_.requests.end(),
                                  [&](const Request& other) { return &other == &request; });
  found->answer.set_value(std::move(state));
  parts_.requests.erase(found);
}

CookState CookLoop::StateOf(const std::string& name) const {
  const OpenProfile& profile = open_->profiles().at(name);
  return {sources_.configuration(), profile.profile, profile.timeline->Newest()};
}

void CookLoop::Show() {
  constexpr size_t kMostQueued = 100;
  const bool readers_see_it = parts_.mode != CookMode::kReadOnly && !open_->catalog().is_new();
  std::vector<CookState> states;
  for (const auto& [name, profile] : open_->profiles()) {
    CookState& state = states.emplace_back(CookState{sources_.configuration(), profile.profile});
    if (!readers_see_it) state.read = open_->ReadUncommitted();
    state.queued = profile.runner->tasks().size();
    state.queue = profile.runner->tasks().Upcoming(kMostQueued);
  }
  shown_at_ = Clock::now();
  SetLevel(Level::kQueue, CountPending());
  parts_.show(std::move(states), CountPending());
}

}  // namespace content
