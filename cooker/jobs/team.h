// Results from a team's cook servers.

#ifndef CONTENT_COOKER_JOBS_TEAM_H_
#define CONTENT_COOKER_JOBS_TEAM_H_

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "cooker/jobs/job.h"

namespace content {

// Thread-safe.
class Team {
 public:
  struct Result {
    ImportResult imported;  // Without its payloads' bytes.
    ReadPayload read_payload;
    std::vector<std::string> inputs;  // Those of the files read that it depends on.
    bool cooked = false;              // An importer ran: no server had the result.
    PackedPayload packed;             // All the payloads as one, for reading after `keep` too.
  };
  using Keep = std::function<absl::Status(const Result&)>;

  virtual ~Team() = default;

  // Gives the result to `keep`, and says whether that took it. Any fault gives false, and soon.
  // Setting `stop` ends the wait.
  virtual bool Obtain(const Job& job, std::string_view source, const ReadInput& read_input,
                      const std::atomic<bool>& stop, const Keep& keep) = 0;

  // The first fault since the last call, or nothing. Servers that failed quickly get another try.
  virtual std::optional<std::string> TakeTrouble() = 0;
};

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_TEAM_H_
