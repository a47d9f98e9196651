// Runs work in the order of its tickets. Work here often waits, for a worker or for the team, so
// the capacity counts only what ranks as high: a new save gets a thread even when all are taken.

#ifndef CONTENT_COOKER_JOBS_THREAD_POOL_H_
#define CONTENT_COOKER_JOBS_THREAD_POOL_H_

#include <condition_variable>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

#include "cooker/jobs/ticket.h"

namespace content {

// Thread-safe.
class ThreadPool {
 public:
  // Drops what has not started, and waits for the rest.
  ~ThreadPool();

  void SetCapacity(size_t capacity);
  void Submit(std::shared_ptr<const Ticket> ticket, std::function<void()> work);
  // Call after raising a ticket.
  void Reconsider();

 private:
  struct Work {
    std::shared_ptr<const Ticket> ticket;
    std::function<void()> run;
  };

  std::list<Work>::iterator NextLocked();
  void FindThreadLocked();
  void Serve();

  std::mutex mutex_;  // Guards the rest.
  std::condition_variable wake_;
  std::condition_variable thread_ended_;
  size_t capacity_ = 1;
  size_t threads_ = 0;
  size_t idle_ = 0;
  bool stopping_ = false;
  std::list<Work> queue_;
  std::list<Work> running_;
};

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_THREAD_POOL_H_
