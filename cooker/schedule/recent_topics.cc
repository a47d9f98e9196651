#include "cooker/schedule/recent_topics.h"

#include <algorithm>

namespace content {

RecentTopics::Mark RecentTopics::Open() { return *open_.insert(now_); }

void RecentTopics::Close(Mark mark) {
  open_.erase(open_.find(mark));
  const Mark oldest = open_.empty() ? now_ : *open_.begin();
  for (; !changes_.empty() && changes_.front().first <= oldest; changes_.pop_front()) {
    const auto [when, topic] = changes_.front();
    if (last_change_.at(topic) == when) last_change_.erase(topic);
  }
}

void RecentTopics::NoteChange(Topic topic) {
  if (open_.empty()) return;
  last_change_[topic] = ++now_;
  changes_.emplace_back(now_, topic);
}

bool RecentTopics::AnyChangedSince(Mark mark, const std::set<Topic>& topics) const {
  return std::any_of(topics.begin(), topics.end(), [&](Topic topic) {
    const auto found = last_change_.find(topic);
    return found != last_change_.end() && found->second > mark;
  });
}

}  // namespace content
