// The sources of one profile that wait to be linked, and the order to take them in.

#ifndef CONTENT_COOKER_SCHEDULE_TASK_QUEUE_H_
#define CONTENT_COOKER_SCHEDULE_TASK_QUEUE_H_

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "cooker/link/linked.h"

namespace content {

// Counts batches of changes. A barrier waits for every task whose epoch is not later than its own.
using Epoch = uint64_t;

struct Task {
  enum class State : uint8_t {
    kNew,
    kReady,    // To be linked again.
    kWaiting,  // For jobs, for other sources, or for its changed files to be scanned.
    kLinking,  // From the moment that its facts are read until it is committed.
  };
  // Within one epoch.
  enum class Order : uint8_t {
    kImported,
    kDocument,     // It refers to others, so it is best linked after them.
    kUnusedImage,  // Its usage may yet be told by a model or a material.
  };

  std::string source;
  std::string reason;
  Epoch epoch = 0;             // Of its oldest cause.
  std::optional<Epoch> again;  // Of the oldest cause that came after it started.
  Order order = Order::kImported;
  State state = State::kNew;
  bool urgent = false;     // A client, a publish or another task waits for it.
  bool asked_for = false;  // One of the first two does.
  Epoch wanted_in = 0;     // The latest epoch of a task that waits for it.

  bool outdated = false;        // It was marked pending again while it was being linked.
  bool may_use_images = false;  // It has started, and has yet to say which.
  int restarts = 0;             // For files that changed under its jobs.
  int overtaken = 0;            // How often a later scan has outdated its link.

  std::map<Hash128, std::shared_ptr<const JobOutcome>> outcomes;
  std::set<uint64_t> jobs_out;
  std::set<std::string> not_coming;
  std::set<std::string> linked_again;
  std::set<std::string> waiters;
  std::set<std::string> awaited;
  std::set<std::string> images_used_otherwise;  // Announced when it ends.

  // Greater is sooner: what is asked for, then the newest saves, each after what it waits for.
  uint64_t urgency() const {
    return asked_for ? UINT64_MAX : 2 * std::max(epoch, wanted_in) + (urgent ? 1 : 0);
  }
};

class TaskQueue {
 public:
  bool empty() const { return tasks_.empty(); }
  size_t size() const { return tasks_.size(); }
  Task* Find(const std::string& source);
  const Task* Find(const std::string& source) const;
  bool HasTaskUpTo(Epoch epoch) const {
    return !epochs_.empty() && epochs_.begin()->first <= epoch;
  }
  bool HasTaskFrom(Epoch epoch) const {
    return !epochs_.empty() && epochs_.rbegin()->first >= epoch;
  }

  void Add(Task task);
  Task Remove(const std::string& source);

  // Any change to a task's epoch, state or urgency goes through this, to keep its place right.
  void Update(Task& task, const std::function<void()>& change);
  void SetState(Task& task, Task::State state);

  // The first that is new, or the first that is ready.
  Task* First(Task::State state);
  // The sources of the first few.
  std::vector<std::string> Upcoming(size_t count) const;

  // Whether `task` waits for that source, at any remove.
  bool Awaits(const Task& task, const std::string& source) const;

  // Documents that were made from assets which have changed since. They are published with that
  // change, or the root would not be valid.
  std::set<std::string>& followers() { return followers_; }
  const std::set<std::string>& followers() const { return followers_; }

 private:
  using Place = std::tuple<uint64_t, Task::Order, std::string_view>;
  static Place PlaceOf(const Task& task) { return {~task.urgency(), task.order, task.source}; }
  void Enter(const Task& task);
  void Leave(const Task& task);

  std::map<std::string, Task, std::less<>> tasks_;
  std::set<Place> new_;
  std::set<Place> ready_;
  std::map<Epoch, size_t> epochs_;  // How many tasks each has.
  std::set<std::string> followers_;
};

}  // namespace content

#endif  // CONTENT_COOKER_SCHEDULE_TASK_QUEUE_H_
