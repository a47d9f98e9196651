// The scheduler's thread: decides when to scan, to link and to publish, and answers the requests
// that wait. Step() is the way of a save.

#ifndef CONTENT_COOKER_SCHEDULE_COOK_LOOP_H_
#define CONTENT_COOKER_SCHEDULE_COOK_LOOP_H_

#include <chrono>
#include <list>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "cooker/schedule/profile_list.h"
#include "cooker/schedule/requests.h"

namespace content {

enum class CookMode : uint8_t { kAutomatic, kOnRequest, kReadOnly };

// For one thread. It lives as long as one OpenProject does, and after any failure it is dropped.
class CookLoop {
 public:
  using Clock = std::chrono::steady_clock;

  struct Parts {
    CookMode mode;
    ProfileList& profiles;
    std::list<Request>& requests;
    // Gives the team for those settings, in the place that the surroundings have.
    std::function<void(const TeamSettings&)> join_team;
    // Each profile as it was last committed, with its queue as it is now.
    std::function<void(std::vector<CookState>, size_t pending)> show;
  };

  CookLoop(std::unique_ptr<OpenProject> open, Parts parts);

  absl::Status TakeUpProfiles();
  // Returns when to be called again if nothing wakes it first.
  absl::StatusOr<Clock::time_point> Step();

  absl::Status CheckSurroundings() const { return sources_.CheckSurroundings(); }
  bool has_published() const { return has_published_; }
  bool is_catalog_checked() const { return open_->catalog().is_checked(); }

 private:
  absl::Status Scan();
  void StartCooks(const std::vector<Request*>& fresh, bool is_first);
  absl::Status RunCalls();
  void SizeBudget();
  absl::Status Link();
  absl::Status PublishIfDue();
  absl::Status Publish();

  Intent CurrentIntent() const;
  bool IsWanted(const std::string& profile) const;
  bool HasBarrierFor(const std::string& profile) const;
  size_t CountPending() const;
  size_t CountUnpublished() const;
  bool HasFollowers() const;
  bool IsPublishDue();
  bool WaitsForRestOfSave();
  void TimeSave(bool made_a_generation);

  std::vector<Request*> PassedBarriers();
  absl::Status AnswerCooks(const std::vector<Request*>& passed);
  absl::Status AnswerQueries();
  void Answer(const Request& request, absl::StatusOr<CookState> state);
  CookState StateOf(const std::string& name) const;
  void Show();
  void WakeBy(Clock::time_point time) { wake_at_ = std::min(wake_at_, time); }

  const std::unique_ptr<OpenProject> open_;
  const Parts parts_;
  SourceWatch* const watch_;
  SourceTracker& sources_;

  bool scanned_ = false;
  // Always in automatic mode; otherwise from a cook until nothing is pending.
  bool cooking_ = false;
  bool frozen_ = false;
  size_t jobs_ = 0;  // As the last cook asked.
  std::tuple<size_t, uint64_t, bool> budget_{SIZE_MAX, 0, false};
  bool draining_ = false;  // A publish waits for followers.
  bool has_published_ = false;
  Epoch payloads_checked_ = 0;

  Clock::time_point wake_at_;
  Clock::time_point poll_at_ = Clock::time_point::max();
  Clock::time_point publish_at_ = Clock::time_point::max();
  Clock::time_point unpublished_since_ = Clock::time_point::max();
  Clock::time_point put_off_at_;
  Clock::time_point published_at_;
  Clock::duration publish_took_{};
  Clock::time_point shown_at_;

  // For the metric of the time from a save to its generation.
  struct TimedSave {
    Epoch epoch;
    Clock::time_point seen;
    bool made_a_generation = false;
  };
  std::optional<TimedSave> oldest_save_;
};

}  // namespace content

#endif  // CONTENT_COOKER_SCHEDULE_COOK_LOOP_H_
