// The profiles that a scheduler serves. Its own are always cooked. One that was taken up for a
// client rests when no client has asked for it for a while, and catches up when one does.

#ifndef CONTENT_COOKER_SCHEDULE_PROFILE_LIST_H_
#define CONTENT_COOKER_SCHEDULE_PROFILE_LIST_H_

#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "cooker/publish/timeline.h"

namespace content {

// Thread-safe.
class ProfileList {
 public:
  using Clock = std::chrono::steady_clock;

  ProfileList(const std::vector<std::string>& own, Clock::duration rest_after);

  struct Asked {
    Timeline* timeline = nullptr;
    bool was_resting = false;
  };
  // Adds it if it is new. The timeline lasts until Clear().
  Asked AskFor(const std::string& name);

  bool Has(const std::string& name) const;
  bool IsOwn(const std::string& name) const;
  bool IsResting(const std::string& name) const;
  std::map<std::string, Timeline*> All();

  void CloseTimelines();
  void Clear();

 private:
  struct Entry {
    Timeline timeline;
    bool is_own = false;
    Clock::time_point asked;
  };
  bool IsResting(const Entry& entry) const {
    return !entry.is_own && Clock::now() - entry.asked >= rest_after_;
  }

  const Clock::duration rest_after_;
  mutable std::mutex mutex_;  // Guards the rest.
  std::map<std::string, Entry> entries_;
};

}  // namespace content

#endif  // CONTENT_COOKER_SCHEDULE_PROFILE_LIST_H_
