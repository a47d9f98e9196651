// One job on a cook server: found in the cache, or else cooked from what the client sends and
// nothing else.

#ifndef CONTENT_SERVER_TEAM_REMOTE_COOKER_H_
#define CONTENT_SERVER_TEAM_REMOTE_COOKER_H_

#include <condition_variable>
#include <mutex>
#include <set>

#include "cooker/jobs/worker_pool.h"
#include "server/team/team_cache.h"

namespace content {

// The workstation, as a job sees it.
class JobOwner {
 public:
  virtual ~JobOwner() = default;
  virtual absl::StatusOr<InputState> Describe(const std::string& name) = 0;
  // A blob that it claims to have that name. It is refused past `limit` bytes.
  virtual absl::StatusOr<std::string> Upload(const Sha256Digest& name, uint64_t limit) = 0;
};

struct RemoteLimits {
  size_t workers = 0;            // Zero for one for each core.
  uint64_t total_memory_mb = 0;  // Zero for three quarters of the machine's.
  size_t max_jobs = 64;          // In progress or waiting.
  uint64_t max_upload_mb = 512;  // For a source with all that it reads.
  JobLimits job;
};

// A job that these importers can run, exactly as the client's would. It takes what PortableJob
// gives.
absl::StatusOr<Job> AcceptJob(std::string_view portable);

// Thread-safe.
class RemoteCooker {
 public:
  struct Served {
    std::string blob;
    bool cooked = false;
  };

  RemoteCooker(TeamCache& cache, const RemoteLimits& limits, std::string worker_program,
               const std::atomic<bool>& stop);

  // Of equal jobs, one runs at a time, so the later ones find its result.
  absl::StatusOr<Served> Serve(const Job& job, const Sha256Digest& source, JobOwner& owner);

 private:
  class Serving;

  TeamCache& cache_;
  RemoteLimits limits_;
  WorkerPool workers_;
  const Ticket ticket_;

  std::mutex mutex_;  // Guards the rest.
  std::condition_variable served_;
  std::set<Sha256Digest> running_;
  size_t accepted_ = 0;
};

}  // namespace content

#endif  // CONTENT_SERVER_TEAM_REMOTE_COOKER_H_
