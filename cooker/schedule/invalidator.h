// Turns changes into pending sources. The catalog has them for every profile, so that they outlast
// the process; a profile that is being cooked also has a queue.

#ifndef CONTENT_COOKER_SCHEDULE_INVALIDATOR_H_
#define CONTENT_COOKER_SCHEDULE_INVALIDATOR_H_

#include <map>
#include <memory>
#include <string>

#include "cooker/project/project.h"
#include "cooker/schedule/recent_topics.h"
#include "cooker/schedule/task_queue.h"
#include "index/link_table.h"

namespace content {

class Invalidator {
 public:
  // `project` is always the newest.
  Invalidator(Database& database, const std::shared_ptr<const Project>& project)
      : database_(database), project_(project) {}

  // Makes the profile's queue, of what the catalog has as pending.
  TaskQueue& TakeUp(ProfileId profile);

  void MarkPending(ProfileId profile, const std::string& source, const std::string& reason,
                   Epoch epoch);
  void MarkAllPending(ProfileId profile, const std::string& reason, Epoch epoch);
  // Those, in the profiles that have queues, whose fault may have passed.
  void RetryFailed(Epoch epoch);

  // Marks whoever looked the topic up, in any profile.
  void Announce(Topic topic, const std::string& reason, Epoch epoch);
  // The same for a change to one profile's root. The documents among them become its followers.
  void AnnounceIn(ProfileId profile, Topic topic, const std::string& reason, Epoch epoch);

  RecentTopics& recent() { return recent_; }

 private:
  void Enqueue(ProfileId profile, const std::string& source, const std::string& reason,
               Epoch epoch);

  Database& database_;
  const std::shared_ptr<const Project>& project_;
  std::map<ProfileId, TaskQueue> queues_;
  RecentTopics recent_;
};

}  // namespace content

#endif  // CONTENT_COOKER_SCHEDULE_INVALIDATOR_H_
