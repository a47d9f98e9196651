// Puts what one link made into the catalog and the next generation, and tells whoever that affects.
// This is the only way in for a Linked.

#ifndef CONTENT_COOKER_SCHEDULE_COMMIT_H_
#define CONTENT_COOKER_SCHEDULE_COMMIT_H_

#include <set>
#include <string>
#include <vector>

#include "cooker/jobs/result_store.h"
#include "cooker/publish/root_editor.h"
#include "cooker/schedule/source_tracker.h"

namespace content {

// A link's result on its way to being committed.
struct Arrival {
  std::shared_ptr<const SourceFacts> facts;
  RecentTopics::Mark since = 0;
  Linked linked;

  // What takes time in proportion to a file, and so is done on another thread.
  std::vector<FolderEntry> files_to_hash;
  std::vector<PayloadCopy> copies;
  std::optional<HashedFiles> hashed;
  void DoSlowWork(const Project& project, const ResultStore& store);
};

class Committer {
 public:
  enum class Verdict : uint8_t {
    kCommitted,
    kLinkAgain,    // Something that it looked up has changed meanwhile.
    kImportAgain,  // A file has changed under its jobs, or a result is damaged.
    kSlowWork,     // Call DoSlowWork, then TakeCopies, and then try again.
    kAfterACopy,   // Try again when another arrival's copies are back.
  };

  Committer(Database& database, ProfileId profile, SourceTracker& sources, TaskQueue& tasks,
            RootEditor& editor, ResultStore& store);

  // Once it is committed, the task is gone from the queue.
  absl::StatusOr<Verdict> Commit(Task& task, Arrival& arrival);
  void TakeCopies(Arrival& arrival);
  // For a source that is gone.
  void Retire(Task& task);

  // Marks as pending each image whose usages this changes. Returns whether the uses were others.
  bool SetUses(Task& task, const std::set<ImageUseRecord>& uses);

 private:
  bool IsOutdated(const Task& task, const Arrival& arrival);
  std::optional<bool> FilesAreCurrent(Arrival& arrival);
  absl::StatusOr<bool> DiscardDamaged(const Task& task, Arrival& arrival);
  bool DiscardIncomplete(const Linked& linked);
  void Apply(Task& task, Arrival& arrival, bool is_current);
  void SaveIdentity(const SourceRecord& before, SourceRecord& after);
  bool Record(Task& task, const Linked& linked);
  // Takes the task out of the queue, and lets those that waited for it go on.
  void End(const std::string& source);
  void Announce(const std::vector<AssetChange>& changes, Epoch epoch);

  Database& database_;
  const ProfileId profile_;
  SourceTracker& sources_;
  Invalidator& invalidator_;
  TaskQueue& tasks_;
  RootEditor& editor_;
  ResultStore& store_;
  LinkTable links_;
};

}  // namespace content

#endif  // CONTENT_COOKER_SCHEDULE_COMMIT_H_
