// The stages of a cook, joined up over one open catalog:
//
//   Scan() -> Advance(): settle, jobs, link -> Publish()
//
// All of its state is in the catalog's transaction or can be made from it. So the answer to any
// failure is to destroy it and open another, just as after a crash. For one thread.

#ifndef CONTENT_COOKER_PIPELINE_H_
#define CONTENT_COOKER_PIPELINE_H_

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "cooker/content_stats.h"
#include "cooker/link/linker.h"
#include "cooker/moved_references.h"
#include "cooker/publish/publisher.h"
#include "cooker/publish/timeline.h"
#include "cooker/reports.h"
#include "cooker/scene_preview.h"

namespace content {

// Where to look. Paths are relative to the project.
struct Hints {
  std::set<std::string> paths;
  bool everything = false;
  bool polled = false;  // Also at what can change without an event.

  bool empty() const { return paths.empty() && !everything && !polled; }
};

struct CleanRequest {
  bool dry_run = false;
  bool unmanaged = false;
};

struct CleanReport {
  std::vector<std::string> trashed;
  uint64_t freed_bytes = 0;
};

class Pipeline {
 public:
  // What outlives a pipeline.
  struct Surroundings {
    const Project& paths;    // Its configuration is not used.
    bool read_only = false;  // Nothing is written or committed.
    FolderWatch* watch = nullptr;
    ResultStore& store;
    JobPool& pool;
    std::set<std::string>& imported;
  };

  // DataLoss, from this or any other call, means that the catalog must be destroyed first.
  static absl::StatusOr<std::unique_ptr<Pipeline>> Open(const Surroundings& surroundings);

  // Starts keeping a profile's root, and puts its last generation on `timeline`.
  absl::Status Activate(const std::string& profile, Timeline& timeline);

  // Finds what changed, as a new epoch.
  absl::Status Scan(const Hints& hints);
  Epoch epoch() const { return epoch_; }
  bool is_new() const { return targets_.begin()->second.publisher->state().stages.empty(); }
  uint64_t generations_made() const { return generations_made_; }
  bool needs_polling() const { return needs_polling_; }

  // Gives another try to what failed for a reason that may have passed.
  void Retry();

  // Does a bounded amount of work. Returns when to be called again if no job finishes first.
  absl::StatusOr<Linker::Clock::time_point> Advance(bool frozen);

  size_t PendingCount() const;
  bool IsLinkedUpTo(Epoch epoch) const;
  // The same for only these assets, which it moves to the head of the queue.
  bool Hurry(const std::string& profile, const std::vector<std::string>& names, Epoch epoch);

  // False while a root that is being rebuilt is incomplete.
  bool CanPublish() const;
  absl::Status Publish(bool frozen);

  // Whether metas wait for git to finish.
  bool awaits_git() const { return awaits_git_; }

  // What only a cook that someone asked for does: trash orphan metas, and repair the roots.
  // Publish() follows, unless this left sources pending.
  absl::Status Tidy(bool frozen);

  // Makes what a daemon needs to answer the next save, or the next large look-up, quickly.
  absl::Status UseIdleTime();
  // Whether the catalog is known to be undamaged.
  bool is_checked() const { return catalog_->is_checked(); }
  // A failure of the move itself goes to `report`, and leaves the pipeline sound.
  absl::Status Move(const std::string& from, const std::string& to,
                    absl::StatusOr<MoveReport>& report);
  // Against the newest published generation.
  absl::StatusOr<ScenePreview> Preview(const std::string& profile, const std::string& source,
                                       const std::string& text);
  absl::StatusOr<CleanReport> Clean(const CleanRequest& request);

  absl::StatusOr<ProjectReport> MakeReport(const std::string& profile, bool count_ignored);
  absl::StatusOr<Overview> Survey(const std::string& profile);
  absl::StatusOr<Explanation> Why(const std::string& profile, const std::string& name);
  absl::Status FindSlowestImports(const std::string& profile, std::vector<Tallied>& imports);
  const Project& project() const { return *project_; }

 private:
  struct Target {
    ProfileId id = 0;
    Timeline* timeline = nullptr;
    std::unique_ptr<Publisher> publisher;
    std::unique_ptr<Linker> linker;
  };

  Pipeline(const Surroundings& surroundings, std::unique_ptr<Catalog> catalog);

  Database& database() { return catalog_->database(); }
  absl::Status CheckCatalogFile() const;
  bool ReloadConfig();
  void NoteNewTools();
  void NoteCommands();
  void NoteProfile(const Profile& profile, const std::string& reason);
  void ReloadMounts();
  void Announce(const std::string& topic, const std::string& reason);
  // Returns whether any of them is more than a meta or a temporary file.
  bool DispatchTouched();
  void Rescan(const std::vector<std::string>& paths);
  bool MayWrite(bool frozen);
  void Settle(bool frozen);
  void MarkPending(ProfileId profile, const std::string& source, const std::string& reason);
  void MarkAllPending(ProfileId profile, const std::string& reason);
  void CheckPayloads();
  void AuditRoots(StageAudit::Depth depth);
  // Does both of the next two.
  absl::Status Commit();
  absl::Status WriteStages(bool even_if_empty);
  absl::Status CommitAndSwap();

  Surroundings surroundings_;
  std::unique_ptr<Catalog> catalog_;
  FileStat catalog_file_;
  std::shared_ptr<CatalogReaders> readers_;

  // Jobs keep the project that they started with; the scanner reads this copy of the newest.
  std::shared_ptr<const Project> project_;
  Project scanned_project_;
  Diagnostics config_diagnostics_;
  std::shared_ptr<const Mounts> mounts_;
  Scanner scanner_;

  std::map<std::string, Target> targets_;
  Epoch epoch_ = 1;
  uint64_t generations_made_ = 0;
  bool needs_polling_ = false;
  bool awaits_git_ = false;
  bool doubts_payloads_ = true;
};

}  // namespace content

#endif  // CONTENT_COOKER_PIPELINE_H_
