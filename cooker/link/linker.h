// Takes one profile's pending sources through their jobs and their link, a few at a time.

#ifndef CONTENT_COOKER_LINK_LINKER_H_
#define CONTENT_COOKER_LINK_LINKER_H_

#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "cooker/link/link_source.h"
#include "cooker/link/task_queue.h"
#include "cooker/scan/scanner.h"
#include "index/catalog.h"

namespace content {

// Applies a delta to the next generation. Gives the result whose payload is damaged, if one is,
// and has then changed nothing.
using ApplyDelta = std::function<absl::StatusOr<std::optional<Hash128>>(const RootDelta& delta)>;

class Linker {
 public:
  using Clock = std::chrono::steady_clock;

  struct Services {
    const std::shared_ptr<const Project>& project;
    Database& database;
    Scanner& scanner;
    JobPool& pool;
    ResultStore& store;
    // Sources whose importer ran.
    std::set<std::string>& imported;
  };

  // Takes up what the catalog has as pending.
  Linker(const Services& services, const Profile& profile, ApplyDelta apply);

  void MarkPending(const std::string& source, const std::string& reason, Epoch epoch);
  void RetryFailed(Epoch epoch);

  // Moves a source, and the images that it uses, to the head of the queue. Returns whether any of
  // them is pending for a cause no later than `epoch`.
  bool Hurry(const std::string& source, Epoch epoch);

  // Ignores a ticket that is not its own.
  void Deliver(Ticket ticket, const std::shared_ptr<const JobOutcome>& outcome);

  // Does what can be done without waiting, for a bounded time. What it links goes into generation
  // `next`. Returns when to be called again if no job finishes first.
  absl::StatusOr<Clock::time_point> Advance(Epoch now, Generation next);

  // Links what was made from assets that have changed since, so that the two are published
  // together.
  absl::Status LinkFollowers(Epoch now, Generation next);

  const TaskQueue& tasks() const { return tasks_; }
  const LinkTable& links() const { return links_; }

 private:
  class Attempt;
  struct Demanded {
    Hash128 slot;
    bool is_model = false;
    std::vector<std::string> sources;
  };

  void Enqueue(const std::string& source, const std::string& reason, Epoch epoch);
  void MakeUrgent(LinkTask& task);
  void SetUses(LinkTask& task, const std::set<ImageUseRecord>& uses);
  bool Awaits(const LinkTask& task, const std::string& source) const;
  void Announce(const std::string& topic, const std::string& reason, Epoch epoch);
  void AnnounceAssets(const std::string& source, const std::vector<AssetRecord>& before,
                      Epoch epoch);
  absl::Status Resume(LinkTask& task, Epoch now, Generation next);
  absl::Status Retire(LinkTask& task);
  void Restart(LinkTask& task);
  // Returns whether what it exports, or whether it fails, has changed.
  bool Record(LinkTask& task, const Attempt& attempt, LinkOutput& output, Generation next);
  void SaveIdentity(const SourceRecord& before, SourceRecord& after);
  void Finish(const std::string& source);

  Services services_;
  Profile profile_;
  ApplyDelta apply_;
  SourceTable sources_;
  LinkTable links_;
  RootTable root_;  // As it is being built.

  TaskQueue tasks_;
  std::set<std::string> resumable_;
  std::set<std::string> followers_;
  std::vector<std::string> restarted_;  // They go on once their changes have been settled.
  std::map<Ticket, Demanded> out_;
  std::map<Hash128, Ticket> shared_out_;  // Jobs on embedded images, by slot.
  size_t models_out_ = 0;
  Clock::time_point last_model_start_;
};

}  // namespace content

#endif  // CONTENT_COOKER_LINK_LINKER_H_
