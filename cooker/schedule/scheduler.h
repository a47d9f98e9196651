// Runs a project's CookLoop on a thread of its own, carries requests to it, and starts another
// after a failure. Every public function is thread-safe.

#ifndef CONTENT_COOKER_SCHEDULE_SCHEDULER_H_
#define CONTENT_COOKER_SCHEDULE_SCHEDULER_H_

#include <atomic>
#include <condition_variable>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "cooker/project/content_folder.h"
#include "cooker/schedule/cook_loop.h"

namespace content {

struct CookerOptions {
  using Mode = CookMode;

  std::string root;  // Absolute. The caller holds the project's lock.
  Mode mode = Mode::kOnRequest;
  std::vector<std::string> profiles;  // Others are taken up when first named.
  SourceWatch* watch = nullptr;       // With none, each request scans everything.
  std::string worker_program = "/proc/self/exe";
  std::string content_folder;    // Absolute. By default content.toml says.
  bool is_for_cleaning = false;  // It may take the room that is kept for a full disk.
  // With none, [team] in content.toml is not used.
  std::shared_ptr<Team> (*connect_team)(const TeamSettings& settings,
                                        const std::string& root) = nullptr;
  // For a profile that was taken up for a client.
  std::chrono::seconds rest_after = std::chrono::minutes(1);
};

// An empty profile means the first one.
class Scheduler {
 public:
  // The last generation can be read when this returns.
  static absl::StatusOr<std::unique_ptr<Scheduler>> Start(CookerOptions options,
                                                          const KindTable& kinds);
  ~Scheduler();

  // Fails every request, now and from now on.
  void Stop();
  // Ends the waits for new generations, now and from now on.
  void CloseTimelines() { profiles_.CloseTimelines(); }
  // Says that the watch has hints that are due.
  void Wake();

  std::vector<std::string> ActiveProfiles();
  // This, as every call that names a profile, keeps that profile from resting.
  absl::StatusOr<Timeline*> TimelineOf(const std::string& profile);

  // Returns once everything saved before the call is published.
  absl::StatusOr<CookState> Cook(CookRequest request);
  // Shows `query` everything saved before the call, and cooks nothing.
  absl::Status QueryAfresh(const std::string& profile, const CookQuery& query,
                           bool hash_everything = false);
  // The same for what was last published. It does not wait for the scheduler's thread.
  absl::Status QueryPublished(const std::string& profile, const CookQuery& query);
  // Runs `call` between two steps, after a scan. With `repairs`, the roots are then published.
  absl::Status Call(const std::function<absl::Status(OpenProject&)>& call, bool repairs = false);

  // Why cooking has stopped until the next try, or OK.
  absl::Status failure();
  const CookerOptions& options() const { return options_; }
  // Of its configuration, only where things are holds for good.
  const Project& paths() const { return paths_; }
  size_t pending_count() const { return pending_count_; }
  WorkerPool& workers() { return workers_; }
  const std::atomic<bool>& stopping() const { return stop_; }

 private:
  using Clock = CookLoop::Clock;

  Scheduler(CookerOptions options, const KindTable& kinds);

  const std::string& NameOf(const std::string& profile) const {
    return profile.empty() ? options_.profiles[0] : profile;
  }
  absl::StatusOr<CookState> Ask(Request request);

  // On the scheduler's thread.
  void Run();
  absl::Status Open();
  absl::Status Step();
  void JoinTeam(const TeamSettings& wanted);
  void Recover(absl::Status failure);

  const CookerOptions options_;
  const Project paths_;
  const FileStat project_folder_;
  ProfileList profiles_;
  ResultStore store_;
  WorkerPool workers_;
  std::atomic<size_t> pending_count_ = 0;
  std::atomic<bool> stop_ = false;

  std::mutex mutex_;  // Guards this group.
  std::condition_variable wake_;
  bool woken_ = false;
  std::list<Request> inbox_;
  std::map<std::string, CookState> shown_;
  std::shared_ptr<CatalogReaders> readers_;
  absl::Status failure_;

  // The scheduler's thread owns these.
  std::set<std::string> imported_;
  TeamSettings team_settings_;
  std::shared_ptr<Team> team_;
  std::list<Request> requests_;
  std::optional<File> content_lock_;
  std::unique_ptr<CookLoop> loop_;
  bool took_reserve_ = false;
  std::optional<DeletionWatch> deletion_;  // Since the catalog was found deleted.
  int failures_ = 0;                       // In a row.
  Clock::time_point wake_at_ = Clock::time_point::max();

  std::thread thread_;
};

}  // namespace content

#endif  // CONTENT_COOKER_SCHEDULE_SCHEDULER_H_
