// Takes one profile's pending sources through their links and their jobs, a few at a time:
//
//   facts -> Link() -> Needs  -> jobs and other sources -> facts again
//                   -> Linked -> Committer

#ifndef CONTENT_COOKER_SCHEDULE_LINK_RUNNER_H_
#define CONTENT_COOKER_SCHEDULE_LINK_RUNNER_H_

#include <chrono>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "cooker/schedule/background.h"
#include "cooker/schedule/commit.h"
#include "index/read_catalog.h"

namespace content {

class LinkRunner {
 public:
  using Clock = std::chrono::steady_clock;

  struct Services {
    Database& database;
    ReadCatalog read_from_other_threads;
    SourceTracker& sources;
    Background& background;
    WorkerPool& workers;
    ResultStore& store;
    const std::shared_ptr<Team>& team;
    std::set<std::string>& imported;  // Sources whose importer ran.
  };

  enum class Pace : uint8_t {
    kAll,
    kFinishOnly,     // Nothing is linked, and what has been is committed.
    kFollowersOnly,  // Only followers are linked and committed, since a publish waits for them.
  };

  // Takes up what the catalog has as pending.
  LinkRunner(const Services& services, const Profile& profile, RootEditor& editor);

  // Does what can be done without waiting, for a bounded time. Returns when to be called again if
  // no work in the background finishes first.
  absl::StatusOr<Clock::time_point> Advance(Pace pace);

  // Moves a source, and the images that it uses, to the head of the queue. Returns whether any of
  // them is pending for a cause no later than `epoch`.
  bool Prioritise(const std::string& source, Epoch epoch);
  void SetForeground(bool foreground);

  const TaskQueue& tasks() const { return tasks_; }
  // Whether a link has been overtaken by saves so often that the next scan should wait for it.
  bool holds_scans() const;

  // What has been committed since the last publish, which resets it.
  struct Unpublished {
    size_t sources = 0;
    Epoch newest = 0;
  };
  Unpublished& unpublished() { return unpublished_; }
  // Since when some of the newest save has been committed, if not all of it has.
  std::optional<Clock::time_point> HalfwaySince() const;

 private:
  // Counts work in the background by how soon it is wanted, so that older work never keeps a newer
  // save from starting.
  class Load {
   public:
    void Add(uint64_t urgency) { ++counts_[urgency]; }
    void Remove(uint64_t urgency);
    size_t AheadOf(const Task& task) const;

   private:
    std::map<uint64_t, size_t> counts_;
  };

  struct JobOut {
    Hash128 key;
    std::shared_ptr<Ticket> ticket;
    uint64_t urgency = 0;
    std::vector<std::string> sources;
  };

  struct LinkOut {
    std::shared_ptr<Ticket> ticket;
    uint64_t urgency = 0;
    Epoch scanned = 0;  // The newest epoch when it started.
    std::shared_ptr<Arrival> arrival;
  };

  Priority PriorityOf(const Task& task) const;
  void MakeUrgent(Task& task, bool asked_for, Epoch wanted_in);
  void RaiseTickets(const Task& task);

  Task* NextToLink(Pace pace, Clock::time_point& wake);
  void StartLink(Task& task);
  std::shared_ptr<SourceFacts> FactsOf(const Task& task);
  void EndLink(const std::string& source);
  void EndMayUseImages(Task& task);
  void Provide(Task& task, const Needs& needs);
  void StartJob(Task& task, const Hash128& key, Job job, std::optional<OutputFile> output);
  void Deliver(uint64_t id, const std::shared_ptr<const JobOutcome>& outcome);

  absl::Status CommitNext(const std::string& source);
  void NoteCommit(Epoch epoch);
  void StartSlowWork(const std::string& source);

  const Services services_;
  const Profile profile_;
  TaskQueue& tasks_;
  Committer committer_;
  bool foreground_ = true;

  std::map<std::string, LinkOut> links_out_;
  std::list<std::string> to_commit_;
  std::list<std::string> after_a_copy_;
  std::vector<std::string> after_a_scan_;  // Their files or records changed under them.
  std::map<uint64_t, JobOut> jobs_out_;
  std::map<Hash128, uint64_t> shared_jobs_;  // Those on embedded images, by key.
  uint64_t last_job_ = 0;
  Load link_load_;
  Load job_load_;

  size_t may_use_images_ = 0;
  Clock::time_point last_start_;
  Unpublished unpublished_;
  std::pair<Epoch, Clock::time_point> newest_commit_;  // The first one of the newest epoch.
};

}  // namespace content

#endif  // CONTENT_COOKER_SCHEDULE_LINK_RUNNER_H_
