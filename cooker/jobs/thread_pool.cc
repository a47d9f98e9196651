#include "cooker/jobs/thread_pool.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace content {
namespace {

constexpr size_t kMostExtraThreads = 256;

}  // namespace

ThreadPool::~ThreadPool() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  wake_.notify_all();
  thread_ended_.wait(lock, [&] { return threads_ == 0; });
}

void ThreadPool::SetCapacity(size_t capacity) {
  const std::lock_guard lock(mutex_);
  capacity_ = capacity;
  FindThreadLocked();
}

void ThreadPool::Submit(std::shared_ptr<const Ticket> ticket, std::function<void()> work) {
  const std::lock_guard lock(mutex_);
  queue_.push_back({std::move(ticket), std::move(work)});
  FindThreadLocked();
}

void ThreadPool::Reconsider() {
  const std::lock_guard lock(mutex_);
  FindThreadLocked();
}

// The end of the queue if nothing may start now.
std::list<ThreadPool::Work>::iterator ThreadPool::NextLocked() {
  if (stopping_ || queue_.empty() || running_.size() >= capacity_ + kMostExtraThreads)
    return queue_.end();
  const auto next = std::max_element(
      queue_.begin(), queue_.end(),
      [](const Work& a, const Work& b) { return a.ticket->order() < b.ticket->order(); });
  const size_t as_high = std::count_if(running_.begin(), running_.end(), [&](const Work& other) {
    return other.ticket->rank() >= next->ticket->rank();
  });
  return as_high < capacity_ ? next : queue_.end();
}

void ThreadPool::FindThreadLocked() {
  if (NextLocked() == queue_.end()) return;
  if (idle_ > 0) return wake_.notify_one();
  ++threads_;
  ++idle_;
  std::thread(&ThreadPool::Serve, this).detach();
}

void ThreadPool::Serve() {
  pthread_setname_np(pthread_self(), "pool");
  std::unique_lock lock(mutex_);
  while (true) {
    const auto work = NextLocked();
    if (work == queue_.end()) {
      if (stopping_ || idle_ > capacity_) break;
      wake_.wait(lock);
      continue;
    }
    running_.splice(running_.end(), queue_, work);
    --idle_;
    FindThreadLocked();
    lock.unlock();
    std::exchange(work->run, nullptr)();
    lock.lock();
    running_.erase(work);
    ++idle_;
  }
  --idle_;
  --threads_;
  thread_ended_.notify_all();
}

}  // namespace content
