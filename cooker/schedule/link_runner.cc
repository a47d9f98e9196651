#include "cooker/schedule/link_runner.h"

#include <algorithm>

#include "base/status.h"
#include "base/text.h"
#include "cooker/jobs/run_job.h"
#include "cooker/link/catalog_view.h"
#include "cooker/link/link.h"

namespace content {
namespace {

using namespace std::chrono_literals;
using State = Task::State;
using Verdict = Committer::Verdict;

// How long images that nothing uses wait for the sources in progress, which may say their usage.
constexpr auto kUnusedImageDelay = 2s;
// Short, since links cannot read the catalog, and workers get no new jobs, meanwhile.
constexpr auto kTimeSlice = 3ms;
// How much work may be out for each thread that could do it.
constexpr size_t kWindow = 4;
constexpr int kMostOvertaken = 3;

}  // namespace

void LinkRunner::Load::Remove(uint64_t urgency) {
  if (--counts_[urgency] == 0) counts_.erase(urgency);
}

size_t LinkRunner::Load::AheadOf(const Task& task) const {
  size_t count = 0;
  for (auto entry = counts_.lower_bound(task.urgency()); entry != counts_.end(); ++entry)
    count += entry->second;
  return count;
}

LinkRunner::LinkRunner(const Services& services, const Profile& profile, RootEditor& editor)
    : services_(services),
      profile_(profile),
      tasks_(services.sources.invalidator().TakeUp(profile.id)),
      committer_(services.database, profile.id, services.sources, tasks_, editor, services.store) {}

absl::StatusOr<LinkRunner::Clock::time_point> LinkRunner::Advance(Pace pace) {
  const Clock::time_point end = Clock::now() + kTimeSlice;
  for (const std::string& source : std::exchange(after_a_scan_, {}))
    tasks_.SetState(*tasks_.Find(source), State::kReady);
  Clock::time_point wake = Clock::time_point::max();
  while (services_.database.status().ok()) {
    if (Clock::now() > end) return end;
    // Starting comes before committing, to keep the other threads fed.
    if (Task* task = NextToLink(pace, wake)) {
      StartLink(*task);
      continue;
    }
    const auto next = std::find_if(to_commit_.begin(), to_commit_.end(), [&](const auto& source) {
      return pace != Pace::kFollowersOnly || tasks_.followers().contains(source);
    });
    if (next == to_commit_.end()) break;
    const std::string source = *next;
    to_commit_.erase(next);
    RETURN_IF_ERROR(CommitNext(source));
  }
  return after_a_scan_.empty() ? wake : Clock::now();
}

Priority LinkRunner::PriorityOf(const Task& task) const {
  return {task.asked_for, foreground_, std::max(task.epoch, task.wanted_in),
          task.urgent || task.order == Task::Order::kDocument};
}

bool LinkRunner::Prioritise(const std::string& source, Epoch epoch) {
  std::vector<std::string> wanted = {source};
  for (const ImageUseRecord& use : LinkTable(services_.database, profile_.id).UsesBy(source))
    wanted.push_back(use.image);
  bool pending = false;
  for (const std::string& path : wanted) {
    Task* task = tasks_.Find(path);
    if (task == nullptr || task->epoch > epoch) continue;
    MakeUrgent(*task, true, 0);
    pending = true;
  }
  return pending;
}

void LinkRunner::SetForeground(bool foreground) {
  if (std::exchange(foreground_, foreground) || !foreground) return;
  for (const auto& [id, job] : jobs_out_) RaiseTickets(*tasks_.Find(job.sources[0]));
  for (const auto& [source, link] : links_out_) RaiseTickets(*tasks_.Find(source));
}

void LinkRunner::MakeUrgent(Task& task, bool asked_for, Epoch wanted_in) {
  if (task.urgent && task.asked_for >= asked_for && task.wanted_in >= wanted_in) return;
  tasks_.Update(task, [&] {
    task.urgent = true;
    task.asked_for |= asked_for;
    task.wanted_in = std::max(task.wanted_in, wanted_in);
  });
  RaiseTickets(task);
  for (const std::string& source : task.awaited)
    MakeUrgent(*tasks_.Find(source), asked_for, wanted_in);
}

void LinkRunner::RaiseTickets(const Task& task) {
  for (const uint64_t id : task.jobs_out) jobs_out_.at(id).ticket->Raise(PriorityOf(task));
  const auto link = links_out_.find(task.source);
  if (link != links_out_.end()) link->second.ticket->Raise(PriorityOf(task));
  if (link != links_out_.end() || !task.jobs_out.empty()) services_.background.Reconsider();
}

bool LinkRunner::holds_scans() const {
  return std::any_of(links_out_.begin(), links_out_.end(), [&](const auto& link) {
    return tasks_.Find(link.first)->overtaken >= kMostOvertaken;
  });
}

Task* LinkRunner::NextToLink(Pace pace, Clock::time_point& wake) {
  const size_t link_window = kWindow * services_.background.link_capacity();
  if (pace == Pace::kFinishOnly) return nullptr;
  if (pace == Pace::kFollowersOnly) {
    size_t out = 0;
    for (const std::string& source : tasks_.followers()) {
      Task& task = *tasks_.Find(source);
      MakeUrgent(task, true, 0);
      if (task.state == State::kNew || task.state == State::kReady) return &task;
      if (++out == link_window) break;
    }
    return nullptr;
  }
  Task* fresh = tasks_.First(State::kNew);
  if (fresh != nullptr &&
      job_load_.AheadOf(*fresh) >= kWindow * services_.background.job_capacity())
    fresh = nullptr;
  if (fresh != nullptr && !fresh->urgent && fresh->order == Task::Order::kUnusedImage &&
      may_use_images_ > 0 && Clock::now() < last_start_ + kUnusedImageDelay) {
    wake = last_start_ + kUnusedImageDelay;
    fresh = nullptr;
  }
  Task* ready = tasks_.First(State::kReady);
  Task* task =
      ready == nullptr || (fresh != nullptr && fresh->urgency() > ready->urgency()) ? fresh : ready;
  return task != nullptr && link_load_.AheadOf(*task) < link_window ? task : nullptr;
}

// Null if the source is gone. Its settings are left for the link's thread to work out.
std::shared_ptr<SourceFacts> LinkRunner::FactsOf(const Task& task) {
  const Project& project = services_.sources.project();
  std::optional<SourceRecord> source = SourceTable(services_.database).Find(task.source);
  if (!source || !source->present() ||
      !CheckStoredSettings(project.kinds(), source->settings, services_.database))
    return nullptr;
  SourceFacts facts{.source = *std::move(source),
                    .profile = profile_.name,
                    .outcomes = task.outcomes,
                    .not_coming = task.not_coming,
                    .linked_again = task.linked_again};
  if (const Kind* kind = project.kinds().Named(facts.source.importer);
      kind != nullptr && kind->takes_usage)
    facts.usages = LinkTable(services_.database, profile_.id).UsagesOf(task.source);
  return std::make_shared<SourceFacts>(std::move(facts));
}

void LinkRunner::StartLink(Task& task) {
  const std::shared_ptr<SourceFacts> facts = FactsOf(task);
  if (facts == nullptr) {
    EndMayUseImages(task);
    NoteCommit(task.epoch);
    return committer_.Retire(task);
  }
  const std::shared_ptr<const Project> project = services_.sources.configuration().project;
  if (const Kind* kind = project->kinds().Named(facts->source.importer);
      task.state == State::kNew && kind != nullptr && !kind->takes_usage &&
      (kind->method == Kind::Method::kImport || kind->method == Kind::Method::kEvaluate)) {
    task.may_use_images = true;
    ++may_use_images_;
    last_start_ = Clock::now();
  }
  task.outdated = false;
  tasks_.SetState(task, State::kLinking);
  const auto arrival =
      std::make_shared<Arrival>(Arrival{facts, services_.sources.invalidator().recent().Open()});
  const LinkOut& out =
      links_out_[task.source] = {services_.background.NewTicket(PriorityOf(task)), task.urgency(),
                                 services_.sources.epoch(), arrival};
  link_load_.Add(out.urgency);

  services_.background.RunLink(out.ticket, [this, project, facts, arrival, ticket = out.ticket,
                                            base = services_.sources.configuration().mounts->base] {
    const CatalogView view({project, services_.read_from_other_threads, profile_.id, kNewest,
                            services_.workers, *ticket, base, &services_.store});
    if (project->config().profiles.contains(facts->profile))
      facts->settings = view.InProfile(facts->profile, facts->source.settings);
    LinkResult result = Link(*facts, view);
    const std::string& source = facts->source.path;
    if (Needs* needs = std::get_if<Needs>(&result))
      return Background::Then([this, source, needs = std::move(*needs)] {
        EndLink(source);
        Provide(*tasks_.Find(source), needs);
      });
    arrival->linked = std::get<Linked>(std::move(result));
    return Background::Then([this, source] { to_commit_.push_back(source); });
  });
}

void LinkRunner::EndLink(const std::string& source) {
  const LinkOut out = links_out_.extract(source).mapped();
  link_load_.Remove(out.urgency);
  services_.sources.invalidator().recent().Close(out.arrival->since);
}

void LinkRunner::EndMayUseImages(Task& task) {
  if (std::exchange(task.may_use_images, false)) --may_use_images_;
}

void LinkRunner::Provide(Task& task, const Needs& needs) {
  // What was not worth waiting for may be, once it knows how it is used.
  if (needs.uses && committer_.SetUses(task, *needs.uses)) task.not_coming.clear();
  if (needs.uses) EndMayUseImages(task);
  for (const auto& [key, job] : needs.jobs) {
    const auto output = needs.outputs.find(key);
    StartJob(task, key, job,
             output == needs.outputs.end() ? std::nullopt : std::optional(output->second));
  }
  for (const std::string& source : needs.to_link_again) {
    task.linked_again.insert(source);
    std::erase_if(task.outcomes,
                  [](const auto& done) { return absl::IsNotFound(done.second->failure); });
    if (source != task.source && SourceTable(services_.database).Summary(source))
      services_.sources.invalidator().MarkPending(
          profile_.id, source, Cat(task.source, " needs an output that the store lost"),
          task.epoch);
  }
  for (const std::string& source : needs.sources) {
    Task* other = tasks_.Find(source);
    if (other == nullptr || tasks_.Awaits(*other, task.source)) {
      task.not_coming.insert(source);
    } else if (!task.outdated) {
      other->waiters.insert(task.source);
      task.awaited.insert(source);
      MakeUrgent(*other, task.asked_for, std::max(task.epoch, task.wanted_in));
    }
  }
  const bool waits = !task.jobs_out.empty() || !task.awaited.empty();
  if (waits) tasks_.followers().erase(task.source);
  tasks_.SetState(task, waits ? State::kWaiting : State::kReady);
}

void LinkRunner::StartJob(Task& task, const Hash128& key, Job job,
                          std::optional<OutputFile> output) {
  const bool is_on_blob = !job.source.empty();
  const auto shared = shared_jobs_.find(key);
  const uint64_t id = shared == shared_jobs_.end() ? ++last_job_ : shared->second;
  JobOut& out = jobs_out_[id];
  out.sources.push_back(task.source);
  task.jobs_out.insert(id);
  if (out.ticket != nullptr) return RaiseTickets(task);

  out = {key, services_.background.NewTicket(PriorityOf(task)), task.urgency(), out.sources};
  job_load_.Add(out.urgency);
  if (is_on_blob) {
    shared_jobs_[key] = id;
  } else {
    job.source =
        SourceTable(services_.database).Summary(task.source).value_or(SourceSummary{}).hash;
  }
  JobRequest request{
      std::move(job),
      is_on_blob ? "" : task.source,
      services_.sources.configuration().project,
      services_.team,
      out.ticket,
      std::move(output),
      LinkTable(services_.database, profile_.id).Find(task.source).value_or(LinkRecord{}).results};
  services_.background.RunJob(out.ticket, [this, id, request = std::move(request)] {
    const auto outcome =
        std::make_shared<const JobOutcome>(RunJob(request, services_.store, services_.workers));
    return [this, id, outcome] { Deliver(id, outcome); };
  });
}

void LinkRunner::Deliver(uint64_t id, const std::shared_ptr<const JobOutcome>& outcome) {
  const JobOut out = std::move(jobs_out_.extract(id).mapped());
  shared_jobs_.erase(out.key);
  job_load_.Remove(out.urgency);
  if (outcome->ran) services_.imported.insert(out.sources[0]);
  for (const std::string& source : out.sources) {
    Task& task = *tasks_.Find(source);
    task.jobs_out.erase(id);
    task.outcomes[out.key] = outcome;
    if (task.jobs_out.empty() && task.awaited.empty()) tasks_.SetState(task, State::kReady);
  }
}

absl::Status LinkRunner::CommitNext(const std::string& source) {
  Task& task = *tasks_.Find(source);
  const LinkOut& out = links_out_.at(source);
  const Epoch epoch = task.epoch;
  EndMayUseImages(task);
  ASSIGN_OR_RETURN(const Verdict verdict, committer_.Commit(task, *out.arrival));
  switch (verdict) {
    case Verdict::kSlowWork:
      StartSlowWork(source);
      return absl::OkStatus();
    case Verdict::kAfterACopy:
      after_a_copy_.push_back(source);
      return absl::OkStatus();
    case Verdict::kCommitted:
      NoteCommit(epoch);
      break;
    case Verdict::kLinkAgain:
      if (out.scanned != services_.sources.epoch() && ++task.overtaken >= kMostOvertaken)
        MakeUrgent(task, true, 0);
      tasks_.SetState(task, State::kReady);
      break;
    case Verdict::kImportAgain:
      ++task.restarts;
      task.again.reset();
      task.outcomes.clear();
      tasks_.followers().erase(source);
      tasks_.SetState(task, State::kWaiting);
      after_a_scan_.push_back(source);
      break;
  }
  EndLink(source);
  return absl::OkStatus();
}

void LinkRunner::NoteCommit(Epoch epoch) {
  unpublished_ = {unpublished_.sources + 1, std::max(unpublished_.newest, epoch)};
  if (epoch > newest_commit_.first) newest_commit_ = {epoch, Clock::now()};
}

std::optional<LinkRunner::Clock::time_point> LinkRunner::HalfwaySince() const {
  if (unpublished_.sources == 0 || !tasks_.HasTaskFrom(newest_commit_.first)) return std::nullopt;
  return newest_commit_.second;
}

void LinkRunner::StartSlowWork(const std::string& source) {
  const LinkOut& out = links_out_.at(source);
  const auto work = [this, source, arrival = out.arrival,
                     project = services_.sources.configuration().project] {
    arrival->DoSlowWork(*project, services_.store);
    return [this, source, arrival] {
      committer_.TakeCopies(*arrival);
      to_commit_.push_front(source);
      to_commit_.splice(to_commit_.end(), after_a_copy_);
    };
  };
  services_.background.RunLink(out.ticket, work);
}

}  // namespace content
