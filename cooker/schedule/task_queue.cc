#include "cooker/schedule/task_queue.h"

namespace content {

Task* TaskQueue::Find(const std::string& source) {
  const auto found = tasks_.find(source);
  return found == tasks_.end() ? nullptr : &found->second;
}

const Task* TaskQueue::Find(const std::string& source) const {
  return const_cast<TaskQueue*>(this)->Find(source);
}

void TaskQueue::Add(Task task) {
  std::string source = task.source;
  Enter(tasks_.emplace(std::move(source), std::move(task)).first->second);
}

Task TaskQueue::Remove(const std::string& source) {
  const auto found = tasks_.find(source);
  followers_.erase(source);
  Leave(found->second);
  return std::move(tasks_.extract(found).mapped());
}

void TaskQueue::Update(Task& task, const std::function<void()>& change) {
  Leave(task);
  change();
  Enter(task);
}

void TaskQueue::SetState(Task& task, Task::State state) {
  Update(task, [&] { task.state = state; });
}

Task* TaskQueue::First(Task::State state) {
  const std::set<Place>& places = state == Task::State::kNew ? new_ : ready_;
  return places.empty() ? nullptr
                        : &tasks_.find(std::get<std::string_view>(*places.begin()))->second;
}

std::vector<std::string> TaskQueue::Upcoming(size_t count) const {
  // Those that have started come first, where they are few enough to look for.
  std::vector<std::string> sources;
  for (auto task = tasks_.begin(); tasks_.size() <= count && task != tasks_.end(); ++task) {
    if (task->second.state != Task::State::kNew) sources.push_back(task->first);
  }
  for (auto place = new_.begin(); place != new_.end() && sources.size() < count; ++place)
    sources.emplace_back(std::get<std::string_view>(*place));
  return sources;
}

bool TaskQueue::Awaits(const Task& task, const std::string& source) const {
  std::set<std::string_view> seen = {task.source};
  for (std::vector<const Task*> open = {&task}; !open.empty();) {
    const Task* waiter = open.back();
    open.pop_back();
    for (const std::string& awaited : waiter->awaited) {
      if (const Task* next = Find(awaited); next != nullptr && seen.insert(awaited).second)
        open.push_back(next);
    }
  }
  return seen.contains(source);
}

void TaskQueue::Enter(const Task& task) {
  ++epochs_[task.epoch];
  if (task.state == Task::State::kNew) new_.insert(PlaceOf(task));
  if (task.state == Task::State::kReady) ready_.insert(PlaceOf(task));
}

void TaskQueue::Leave(const Task& task) {
  if (--epochs_[task.epoch] == 0) epochs_.erase(task.epoch);
  if (task.state == Task::State::kNew) new_.erase(PlaceOf(task));
  if (task.state == Task::State::kReady) ready_.erase(PlaceOf(task));
}

}  // namespace content
