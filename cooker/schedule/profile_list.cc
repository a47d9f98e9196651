#include "cooker/schedule/profile_list.h"

namespace content {

ProfileList::ProfileList(const std::vector<std::string>& own, Clock::duration rest_after)
    : rest_after_(rest_after) {
  for (const std::string& name : own) entries_[name].is_own = true;
}

ProfileList::Asked ProfileList::AskFor(const std::string& name) {
  const std::lock_guard lock(mutex_);
  Entry& entry = entries_[name];
  const Asked asked{&entry.timeline, IsResting(entry)};
  entry.asked = Clock::now();
  return asked;
}

bool ProfileList::Has(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  return entries_.contains(name);
}

bool ProfileList::IsOwn(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  return entries_.at(name).is_own;
}

bool ProfileList::IsResting(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  return IsResting(entries_.at(name));
}

std::map<std::string, Timeline*> ProfileList::All() {
  const std::lock_guard lock(mutex_);
  std::map<std::string, Timeline*> all;
  for (auto& [name, entry] : entries_) all[name] = &entry.timeline;
  return all;
}

void ProfileList::CloseTimelines() {
  for (const auto& [name, timeline] : All()) timeline->Close();
}

void ProfileList::Clear() {
  const std::lock_guard lock(mutex_);
  entries_.clear();
}

}  // namespace content
