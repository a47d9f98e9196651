// The topics that have changed while links were running on other threads. A link is committed only
// if none of its own has changed since it started.

#ifndef CONTENT_COOKER_SCHEDULE_RECENT_TOPICS_H_
#define CONTENT_COOKER_SCHEDULE_RECENT_TOPICS_H_

#include <cstdint>
#include <deque>
#include <set>
#include <unordered_map>

#include "cooker/link/topics.h"

namespace content {

class RecentTopics {
 public:
  using Mark = uint64_t;

  // A link starts, and later ends. Only changes that a running link could have missed are kept.
  Mark Open();
  void Close(Mark mark);

  void NoteChange(Topic topic);
  bool AnyChangedSince(Mark mark, const std::set<Topic>& topics) const;

 private:
  Mark now_ = 0;
  std::multiset<Mark> open_;
  std::unordered_map<Topic, Mark> last_change_;
  std::deque<std::pair<Mark, Topic>> changes_;  // Oldest first.
};

}  // namespace content

#endif  // CONTENT_COOKER_SCHEDULE_RECENT_TOPICS_H_
