#include "cooker/link/task_queue.h"

namespace content {

LinkTask* TaskQueue::Find(const std::string& source) {
  const auto found = tasks_.find(source);
  return found == tasks_.end() ? nullptr : &found->second;
}

const LinkTask* TaskQueue::Find(const std::string& source) const {
  return const_cast<TaskQueue*>(this)->Find(source);
}

void TaskQueue::Add(LinkTask task) {
  std::string source = task.source;
  Enter(tasks_.emplace(std::move(source), std::move(task)).first->second);
}

LinkTask TaskQueue::Remove(const std::string& source) {
  const auto found = tasks_.find(source);
  Leave(found->second);
  return std::move(tasks_.extract(found).mapped());
}

void TaskQueue::Update(LinkTask& task, const std::function<void()>& change) {
  Leave(task);
  change();
  Enter(task);
}

LinkTask* TaskQueue::Next() {
  return unstarted_.empty() ? nullptr : &tasks_.find(std::get<3>(*unstarted_.begin()))->second;
}

std::vector<std::string> TaskQueue::Upcoming(size_t count) const {
  // Those that have started come first, where they are few enough to look for.
  std::vector<std::string> sources;
  for (auto task = tasks_.begin(); tasks_.size() <= count && task != tasks_.end(); ++task) {
    if (task->second.started) sources.push_back(task->first);
  }
  for (auto place = unstarted_.begin(); place != unstarted_.end() && sources.size() < count;
       ++place)
    sources.emplace_back(std::get<3>(*place));
  return sources;
}

void TaskQueue::Enter(const LinkTask& task) {
  epochs_.insert(task.epoch);
  if (!task.started) unstarted_.insert(PlaceOf(task));
}

void TaskQueue::Leave(const LinkTask& task) {
  epochs_.erase(epochs_.find(task.epoch));
  unstarted_.erase(PlaceOf(task));
}

}  // namespace content
