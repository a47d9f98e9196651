// How long calls to a daemon may wait, and the way to end them early.

#ifndef CONTENT_CLIENT_CALL_LIMITS_H_
#define CONTENT_CLIENT_CALL_LIMITS_H_

#include <atomic>
#include <chrono>
#include <functional>
#include <list>
#include <mutex>

namespace content {

class CallLimits {
 public:
  // The calls that this thread makes are under these limits too, until it ends.
  void ApplyToThisThread();
  static CallLimits* OfThisThread();  // May be null.

  std::chrono::milliseconds timeout() const { return timeout_; }
  void set_timeout(std::chrono::milliseconds timeout) { timeout_ = timeout; }

  // gRPC reconnects promptly only while some call waits for that.
  bool waits_for_connection() const { return waits_for_connection_; }
  void WaitForConnection() { waits_for_connection_ = true; }

  void CancelRunning();
  // Those, and all later ones.
  void CancelAll();

  // One call, for as long as this lives.
  class Running {
   public:
    Running(CallLimits* limits, std::function<void()> cancel);
    Running(const Running&) = delete;
    ~Running();

   private:
    CallLimits* const limits_;
    std::list<std::function<void()>>::iterator place_;
  };

 private:
  std::atomic<std::chrono::milliseconds> timeout_ = std::chrono::milliseconds::max();
  bool waits_for_connection_ = false;
  std::mutex mutex_;  // Guards the rest.
  bool cancels_all_ = false;
  std::list<std::function<void()>> running_;
};

}  // namespace content

#endif  // CONTENT_CLIENT_CALL_LIMITS_H_
