// A project's cooker, as the server sees it. It gives the scheduler the kinds, and runs queries and
// edits against what the scheduler has. Every public function is thread-safe.

#ifndef CONTENT_COOKER_COOKER_H_
#define CONTENT_COOKER_COOKER_H_

#include <memory>
#include <string>
#include <vector>

#include "cooker/edits/clean.h"
#include "cooker/edits/move.h"
#include "cooker/edits/run_edit.h"
#include "cooker/edits/set_settings.h"
#include "cooker/kinds/document/document_kinds.h"
#include "cooker/queries/content_stats.h"
#include "cooker/queries/reports.h"
#include "cooker/queries/source_settings.h"
#include "cooker/queries/users.h"
#include "cooker/schedule/scheduler.h"

namespace content {

struct CookReply {
  std::shared_ptr<const Snapshot> snapshot;
  ProjectReport report;  // `imported` is since the last cook's reply.
};

// An empty profile means the first one.
class Cooker {
 public:
  // The last generation can be read when this returns.
  static absl::StatusOr<std::unique_ptr<Cooker>> Start(CookerOptions options);

  // As Scheduler's.
  void Stop() { scheduler_->Stop(); }
  void CloseTimelines() { scheduler_->CloseTimelines(); }
  void Wake() { scheduler_->Wake(); }
  std::vector<std::string> ActiveProfiles() { return scheduler_->ActiveProfiles(); }
  absl::StatusOr<Timeline*> TimelineOf(const std::string& profile) {
    return scheduler_->TimelineOf(profile);
  }
  const CookerOptions& options() const { return scheduler_->options(); }
  size_t pending_count() const { return scheduler_->pending_count(); }

  // Returns once everything saved before the call is published.
  absl::StatusOr<CookReply> Cook(CookRequest request);

  // These see everything saved before the call, and cook nothing.
  absl::StatusOr<CookReply> Status(const std::string& profile, bool hash_everything = false);
  enum class Look : uint8_t { kAfresh, kAsLastPublished };
  absl::StatusOr<Explanation> Why(const std::string& profile, const std::string& name,
                                  Look look = Look::kAfresh);
  absl::StatusOr<CleanReport> Clean(const CleanRequest& request);
  absl::StatusOr<SourceSettings> GetSettings(const std::string& profile, const std::string& name,
                                             Look look = Look::kAfresh);
  absl::StatusOr<std::string> ReadSource(const std::string& path);

  // Edits. Those that must know what uses what first cook everything saved before the call.
  absl::StatusOr<EditReport> Move(const MoveRequest& request, const EditOptions& options = {});
  absl::StatusOr<EditReport> Remove(const std::vector<std::string>& names, bool force,
                                    const EditOptions& options = {});
  absl::StatusOr<EditReport> Replace(const std::string& old_name, const std::string& new_name,
                                     const EditOptions& options = {});
  absl::StatusOr<EditReport> Set(const std::vector<std::string>& names,
                                 const Assignments& assignments, const EditOptions& options = {});
  absl::StatusOr<EditReport> Save(const std::string& path, const std::string& bytes,
                                  const std::string& hash, const EditOptions& options = {});
  // Unless it looks as last published, so does this.
  absl::StatusOr<UnusedFiles> Unused(const std::string& profile,
                                     const std::vector<std::string>& roots,
                                     Look look = Look::kAfresh);

  // These are of the newest generation, and of content.toml as it was last read.
  absl::StatusOr<Overview> Survey(const std::string& profile);
  absl::StatusOr<std::string> ConfigText();
  absl::StatusOr<ContentStats> Measure(const std::string& profile);
  absl::StatusOr<Diagnostics> CheckSizes(const std::string& profile);
  // As AssetsUsingSource. Nothing if `file` is neither a source nor read by one.
  absl::StatusOr<std::optional<std::vector<AssetInfo>>> UsersOf(const std::string& profile,
                                                                const Snapshot& snapshot,
                                                                const std::string& file,
                                                                bool direct);

  // Resolves an editor's text against the newest generation, which it gives too.
  absl::StatusOr<ScenePreview> Preview(const std::string& profile, const std::string& source,
                                       const std::string& text,
                                       std::shared_ptr<const Snapshot>& snapshot);

 private:
  explicit Cooker(std::unique_ptr<Scheduler> scheduler) : scheduler_(std::move(scheduler)) {}

  // Runs `query` on a reader's connection.
  template <class T>
  absl::StatusOr<T> Ask(const std::string& profile, Look look,
                        const std::function<absl::StatusOr<T>(const CookState&, Database&)>& query);
  absl::Status CatchUp(const std::string& profile, bool may_write);
  absl::StatusOr<EditReport> Edit(const EditOptions& options, const EditPlanner& plan);

  const std::unique_ptr<Scheduler> scheduler_;
};

}  // namespace content

#endif  // CONTENT_COOKER_COOKER_H_
