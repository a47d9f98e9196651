// The sources of one profile that wait to be linked, and the order to start them in.

#ifndef CONTENT_COOKER_LINK_TASK_QUEUE_H_
#define CONTENT_COOKER_LINK_TASK_QUEUE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "cooker/jobs/job_pool.h"

namespace content {

// Counts batches of changes. A barrier waits for every task whose epoch is not later than its own.
using Epoch = uint64_t;

struct LinkTask {
  std::string source;
  std::string reason;
  Epoch epoch = 0;             // Of its oldest cause.
  std::optional<Epoch> again;  // Of the oldest cause that came after it started.
  bool urgent = false;         // A client or another task waits for it.
  bool unused_image = false;   // Its usage may yet be told by a model.
  bool authored = false;       // It refers to others, so it is best linked after them.
  bool started = false;
  int restarts = 0;

  std::map<Hash128, std::shared_ptr<const JobOutcome>> outcomes;  // Null while the job is out.
  std::set<Ticket> tickets;
  std::set<std::string> waiters;
  std::set<std::string> awaited;
  std::set<std::string> images_used_otherwise;  // Announced when it ends.
};

class TaskQueue {
 public:
  bool empty() const { return tasks_.empty(); }
  size_t size() const { return tasks_.size(); }
  LinkTask* Find(const std::string& source);
  const LinkTask* Find(const std::string& source) const;
  bool HasTaskUpTo(Epoch epoch) const { return !epochs_.empty() && *epochs_.begin() <= epoch; }

  void Add(LinkTask task);
  LinkTask Remove(const std::string& source);

  // Any change to a task's epoch or flags goes through this, to keep its place right.
  void Update(LinkTask& task, const std::function<void()>& change);

  // Of those not started: urgent ones, then the newest changes, with authored files after imported
  // ones and unused images last.
  LinkTask* Next();
  // The sources of the first few in that order.
  std::vector<std::string> Upcoming(size_t count) const;

 private:
  using Place = std::tuple<bool, Epoch, int, std::string_view>;
  static Place PlaceOf(const LinkTask& task) {
    return {!task.urgent, ~task.epoch, task.unused_image ? 2 : task.authored ? 1 : 0, task.source};
  }
  void Enter(const LinkTask& task);
  void Leave(const LinkTask& task);

  std::map<std::string, LinkTask, std::less<>> tasks_;
  std::set<Place> unstarted_;
  std::multiset<Epoch> epochs_;
};

}  // namespace content

#endif  // CONTENT_COOKER_LINK_TASK_QUEUE_H_
