// The gRPC calls in progress. Thread-safe.

#ifndef CONTENT_SERVER_ACCESS_CALLS_H_
#define CONTENT_SERVER_ACCESS_CALLS_H_

#include <chrono>
#include <condition_variable>

#include <list>
#include <mutex>
#include <string>
#include <vector>

namespace content {

class Calls {
 public:
  using Entry = std::list<std::string>::iterator;

  // Takes the peer's address if the call is a subscription, and else nothing.
  Entry Begin(std::string subscriber);
  void End(Entry entry);

  std::vector<std::string> Subscribers() const;

  // Returns whether there were any but subscriptions.
  bool AwaitNone(std::chrono::system_clock::time_point deadline);

 private:
  mutable std::mutex mutex_;
  std::condition_variable ended_;
  std::list<std::string> calls_;
  size_t subscribers_ = 0;
};

}  // namespace content

#endif  // CONTENT_SERVER_ACCESS_CALLS_H_
