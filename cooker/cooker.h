// Runs a project's pipeline on a thread of its own, and decides when it scans, cooks and publishes.
// Every public function is thread-safe.

#ifndef CONTENT_COOKER_COOKER_H_
#define CONTENT_COOKER_COOKER_H_

#include <atomic>
#include <condition_variable>
#include <functional>
#include <future>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "cooker/pipeline.h"

namespace content {

// A source of hints.
class SourceWatch : public FolderWatch {
 public:
  // Those that are due; or, for a barrier, all that anything done before the call gave rise to.
  virtual Hints TakeHints(bool for_barrier) = 0;
};

struct CookerOptions {
  enum class Mode : uint8_t { kAutomatic, kOnRequest, kReadOnly };

  std::string root;  // Absolute. The caller holds the project's lock.
  Mode mode = Mode::kOnRequest;
  std::vector<std::string> profiles;  // Others are taken up when first named.
  SourceWatch* watch = nullptr;       // With none, each request scans everything.
  std::string worker_program = "/proc/self/exe";
  std::string content_folder;  // As for Project.
  // With none, [team] in content.toml is not used.
  std::shared_ptr<Team> (*connect_team)(const TeamSettings& settings,
                                        const std::string& root) = nullptr;
};

struct CookRequest {
  std::string profile;
  // A barrier only waits. A cook also retries, tidies, repairs and reports.
  bool only_barrier = false;
  std::vector<std::string> assets;  // For a barrier: wait for just these.
  bool frozen = false;
  size_t jobs = 0;
  std::function<bool()> cancelled;
};

struct CookReply {
  std::shared_ptr<const Snapshot> snapshot;
  ProjectReport report;  // `imported` is since the last cook's reply.
};

class Cooker {
 public:
  // The last generation can be read when this returns.
  static absl::StatusOr<std::unique_ptr<Cooker>> Start(CookerOptions options);
  ~Cooker();

  // Fails every request, now and from now on.
  void Stop();

  // Ends the waits for new generations, now and from now on.
  void CloseTimelines();

  // Says that the watch has hints that are due.
  void Wake();

  std::vector<std::string> ActiveProfiles();

  // An empty profile means the first one, here and below.
  absl::StatusOr<Timeline*> TimelineOf(const std::string& profile);

  // Returns once everything saved before the call is published.
  absl::StatusOr<CookReply> Cook(CookRequest request);

  // These see everything saved before the call, and cook nothing.
  absl::StatusOr<CookReply> Status(const std::string& profile);
  enum class Look : uint8_t { kAfresh, kAsLastScanned };
  absl::StatusOr<Explanation> Why(const std::string& profile, const std::string& name,
                                  Look look = Look::kAfresh);
  absl::StatusOr<CleanReport> Clean(const CleanRequest& request);
  absl::StatusOr<MoveReport> Move(const std::string& from, const std::string& to);

  // These are of the newest generation, and of content.toml as it was last read.
  absl::StatusOr<Overview> Survey(const std::string& profile);
  absl::StatusOr<ContentStats> Measure(const std::string& profile);
  absl::StatusOr<Diagnostics> CheckSizes(const std::string& profile);

  // Resolves an editor's text against the newest generation, which it gives too.
  absl::StatusOr<ScenePreview> Preview(const std::string& profile, const std::string& source,
                                       const std::string& text,
                                       std::shared_ptr<const Snapshot>& snapshot);

  const CookerOptions& options() const { return options_; }
  size_t pending_count() const { return pending_count_; }

 private:
  using Clock = Linker::Clock;

  // Work for the cooker's thread: a call that is answered at once, or else a cook.
  struct Request {
    std::function<absl::Status(Pipeline&)> call;
    bool scans = true;
    bool is_glance = false;  // Of a page that polls.
    CookRequest cook;
    Epoch epoch = 0;  // Zero until its scan is done.
    int tidied = 0;
    std::promise<absl::StatusOr<CookReply>> answer;
  };

  explicit Cooker(CookerOptions options);

  absl::StatusOr<CookReply> Ask(Request request);
  absl::StatusOr<std::string> Activate(const std::string& profile);

  // On the cooker's thread.
  void Run();
  absl::Status OpenPipeline();
  absl::Status Step();
  absl::Status ScanForRequests();
  void JoinTeam();
  void TimeChange();
  absl::Status AnswerCalls();
  absl::Status CookSome();
  absl::Status Publish();
  absl::Status AnswerCooks(const std::vector<Request*>& ready);
  void Recover(const absl::Status& failure);

  const CookerOptions options_;
  const Project paths_;
  std::atomic<size_t> pending_count_ = 0;

  std::mutex mutex_;  // Guards this group.
  std::condition_variable wake_;
  bool woken_ = false;
  bool stop_ = false;
  std::list<Request> inbox_;
  std::map<std::string, Timeline> timelines_;

  // The cooker's thread owns these.
  ResultStore store_;
  std::unique_ptr<JobPool> pool_;
  std::set<std::string> imported_;
  TeamSettings team_settings_;
  std::shared_ptr<Team> team_;
  std::unique_ptr<Pipeline> pipeline_;
  std::list<Request> requests_;
  bool scanned_ = false;
  bool cooking_ = false;  // From a request until nothing is pending.
  bool frozen_ = false;
  int failures_ = 0;  // In a row.
  absl::Status last_failure_;
  Clock::time_point wake_at_ = Clock::time_point::max();
  Clock::time_point poll_at_ = Clock::time_point::max();
  Clock::time_point publish_at_ = Clock::time_point::max();
  Clock::duration last_publish_time_{};
  struct Unpublished {
    Epoch epoch;
    Clock::time_point seen;
    uint64_t generations;  // The pipeline's count, then.
  };
  std::optional<Unpublished> oldest_change_;

  std::thread thread_;
};

}  // namespace content

#endif  // CONTENT_COOKER_COOKER_H_
