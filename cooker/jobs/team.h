// Results from a team's cook servers.

#ifndef CONTENT_COOKER_JOBS_TEAM_H_
#define CONTENT_COOKER_JOBS_TEAM_H_

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cooker/contract/job.h"

namespace content {

// Streams the bytes of a result's payloads. It is called once for each, in order.
using ReadPayload = std::function<absl::Status(const Payload& payload, const ChunkSink& sink)>;

// The answer for an input that is not within the source folders.
absl::Status OutsideSources(const std::string& name);

// Shows `use` the bytes of an input, or with no name those of the job's source. They are in memory
// only during that call, since many jobs wait for the team at once. NotFound if the file is absent.
using ShowFile = std::function<absl::Status(const std::optional<std::string>& input,
                                            const std::function<void(std::string_view)>& use)>;

// Thread-safe.
class Team {
 public:
  struct Result {
    ImportResult imported;  // Without its payloads' bytes.
    ReadPayload read_payload;
    std::vector<std::string> inputs;  // Those of the files read that it depends on.
    bool cooked = false;              // An importer ran: no server had the result.
  };
  using Keep = std::function<absl::Status(const Result&)>;

  virtual ~Team() = default;

  // Gives the result to `keep`, and says whether that took it. Any fault gives false, and soon.
  // Setting `stop` ends the wait.
  virtual bool Obtain(const Job& job, const ShowFile& show_file, const std::atomic<bool>& stop,
                      const Keep& keep) = 0;

  // The first fault since the last call, or nothing. Servers that failed quickly get another try.
  virtual std::optional<std::string> TakeTrouble() = 0;
};

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_TEAM_H_
