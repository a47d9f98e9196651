#include "cooker/schedule/invalidator.h"

#include <algorithm>

#include "index/source_table.h"

namespace content {

TaskQueue& Invalidator::TakeUp(ProfileId profile) {
  TaskQueue& queue = queues_[profile];
  for (const LinkRecord& link : LinkTable(database_, profile).Pending())
    Enqueue(profile, link.source, link.pending, 0);
  return queue;
}

void Invalidator::Enqueue(ProfileId profile, const std::string& source, const std::string& reason,
                          Epoch epoch) {
  Task task{.source = source, .reason = reason, .epoch = epoch};
  if (const std::optional<SourceKind> found = project_->Classify(source)) {
    if (found->kind->method == Kind::Method::kEvaluate) task.order = Task::Order::kDocument;
    if (found->kind->takes_usage && LinkTable(database_, profile).UsagesOf(source).empty())
      task.order = Task::Order::kUnusedImage;
  }
  queues_.at(profile).Add(std::move(task));
}

void Invalidator::MarkPending(ProfileId profile, const std::string& source,
                              const std::string& reason, Epoch epoch) {
  const auto queue = queues_.find(profile);
  Task* task = queue == queues_.end() ? nullptr : queue->second.Find(source);
  if (task == nullptr) {
    LinkTable(database_, profile).MarkPending(source, reason);
    if (queue != queues_.end()) Enqueue(profile, source, reason, epoch);
    return;
  }
  if (task->state != Task::State::kNew) task->again = std::min(task->again.value_or(epoch), epoch);
  task->outdated = true;
  queue->second.Update(*task, [&] {
    task->epoch = std::min(task->epoch, epoch);
    // It may no longer need the sources that it waits for.
    if (!task->awaited.empty() && task->jobs_out.empty()) task->state = Task::State::kReady;
  });
  task->awaited.clear();
}

void Invalidator::MarkAllPending(ProfileId profile, const std::string& reason, Epoch epoch) {
  for (const std::string& source : SourceTable(database_).Present())
    MarkPending(profile, source, reason, epoch);
}

void Invalidator::RetryFailed(Epoch epoch) {
  for (const auto& [profile, queue] : queues_) {
    for (const LinkRecord& link : LinkTable(database_, profile).WithDiagnostics()) {
      if (link.retry) MarkPending(profile, link.source, "its last import did not finish", epoch);
    }
  }
}

void Invalidator::Announce(Topic topic, const std::string& reason, Epoch epoch) {
  recent_.NoteChange(topic);
  for (const Dependant& dependant : LinkTable::DependantsOf(database_, topic))
    MarkPending(dependant.profile, dependant.source, reason, epoch);
}

void Invalidator::AnnounceIn(ProfileId profile, Topic topic, const std::string& reason,
                             Epoch epoch) {
  recent_.NoteChange(topic);
  TaskQueue& queue = queues_.at(profile);
  for (const Dependant& dependant : LinkTable::DependantsOf(database_, topic)) {
    if (dependant.profile != profile) continue;
    const Task* task = queue.Find(dependant.source);
    // One that waits is linked afresh when its wait ends.
    if (task != nullptr && !task->awaited.empty() && task->epoch <= epoch) continue;
    MarkPending(profile, dependant.source, reason, epoch);
    if (queue.Find(dependant.source)->order == Task::Order::kDocument)
      queue.followers().insert(dependant.source);
  }
}

}  // namespace content
