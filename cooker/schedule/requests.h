// What other threads ask of the scheduler, and what they get.

#ifndef CONTENT_COOKER_SCHEDULE_REQUESTS_H_
#define CONTENT_COOKER_SCHEDULE_REQUESTS_H_

#include <chrono>
#include <functional>
#include <future>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cooker/schedule/open_project.h"

namespace content {

struct CookRequest {
  std::string profile;
  // A barrier only waits. A cook also retries, tidies, repairs and reports.
  bool only_barrier = false;
  std::vector<std::string> assets;  // For a barrier: wait for just these.
  bool frozen = false;
  size_t jobs = 0;
  std::function<bool()> cancelled;
  bool hash_everything = false;  // Trusts neither events nor stamps.
};

// One profile at one moment, to be read on the caller's thread.
struct CookState {
  Configuration configuration;
  Profile profile;
  std::shared_ptr<const Snapshot> snapshot;
  ReadCatalog read;  // None after a barrier.

  size_t queued = 0;
  std::vector<std::string> queue;  // Its head.

  // After a cook: what has happened since the last.
  std::vector<std::string> imported;
  std::optional<std::string> team_trouble;
};

using CookQuery = std::function<absl::Status(const CookState& state)>;

struct Request {
  enum class Type : uint8_t {
    kCook,
    kQuery,  // Sees everything saved before it, and cooks nothing.
    kCall,   // Runs between two steps.
  };

  Type type = Type::kCook;
  CookRequest cook;  // Every type has its profile.
  // The scheduler runs it itself if what it must see cannot be committed.
  CookQuery query;
  std::function<absl::Status(OpenProject&)> call;
  bool scans = true;
  bool repairs = false;  // A call is answered only after a publish that repairs the roots.

  Epoch epoch = 0;  // Zero until its scan is done.
  int passes = 0;   // That it has been looked at and left waiting.
  bool has_failed_once = false;
  std::promise<absl::StatusOr<CookState>> answer;

  bool is_scanned() const { return !scans || epoch != 0; }
};

}  // namespace content

#endif  // CONTENT_COOKER_SCHEDULE_REQUESTS_H_
