// contentctl is always a gRPC client. With no daemon it takes the project's lock, and runs the
// server in its own process, without a watcher.

#ifndef CONTENT_CONTENTCTL_SESSION_H_
#define CONTENT_CONTENTCTL_SESSION_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/channel.h"
#include "client/client.h"
#include "contentctl/commands.h"
#include "cooker/cooker.h"

namespace content {

class Server;

// What a cook or a status says.
struct ProjectState {
  GenerationId generation;
  std::string root;
  std::string digest;
  uint64_t asset_count = 0;
  ProjectReport report;
  std::vector<MountedSource> sources;  // The project's root first.
};

class Session {
 public:
  enum class Need : uint8_t { kReading, kWriting, kCleaning, kDaemon };

  static absl::StatusOr<std::unique_ptr<Session>> Open(const Arguments& arguments, Need need);
  ~Session();

  bool has_daemon() const { return server_ == nullptr; }
  // Empty for a daemon named with --server.
  const std::string& project() const { return project_; }
  const Channel& channel() const { return channel_; }
  Client client() const {
    return {channel_, {.profile = profile_, .cache_bytes = 0, .timeout = std::chrono::minutes(10)}};
  }

  // A name that is a file's path, from the working directory or the project, becomes relative to
  // the project. With `must_be_path`, so does any other.
  std::string Relative(const std::string& name, bool must_be_path = false) const;

  // Shows progress on standard error while it waits.
  absl::StatusOr<ProjectState> Cook(const CookRequest& cook) const;
  // With `in_full`, a daemon first hashes everything and catches up.
  absl::StatusOr<ProjectState> Status(bool in_full) const;
  absl::StatusOr<Explanation> Explain(const std::string& name) const;
  // The one that the last cook went by.
  absl::StatusOr<Config> GetConfig() const;
  absl::StatusOr<ContentStats> Measure() const;
  absl::StatusOr<Diagnostics> CheckBudgets() const;
  absl::StatusOr<CleanReport> Clean(const CleanRequest& request) const;

 private:
  Session();

  std::string project_;
  std::string profile_;
  std::optional<File> lock_;
  std::unique_ptr<Server> server_;
  Channel channel_;
};

// What a command that only reads works on: the root, pak or stack given with --from, or the
// project's newest generation.
struct Content {
  std::unique_ptr<Session> session;  // Null with --from.
  VirtualPathResolver resolver;      // The root or pak; or the project's root, and what it mounts.
  bool never_cooked = false;

  static absl::StatusOr<Content> Open(const Arguments& arguments);

  struct Found : AssetInfo {
    const Container* container = nullptr;
  };
  // In the order of `names`, with one call to each source.
  absl::StatusOr<std::vector<std::optional<Found>>> FindAll(std::vector<std::string> names) const;
  // NotFound has the words of DescribeMiss.
  absl::StatusOr<Found> Find(const std::string& name) const;
  // Says what may have been meant.
  std::string DescribeMiss(const std::string& name) const;
};

// One path may be a layer, which is then read without what it needs.
absl::StatusOr<std::shared_ptr<const Container>> OpenStored(const std::vector<std::string>& paths);

// The project's root, and then what it mounts.
VirtualPathResolver SourcesOf(const std::shared_ptr<DaemonContent>& content);

}  // namespace content

#endif  // CONTENT_CONTENTCTL_SESSION_H_
