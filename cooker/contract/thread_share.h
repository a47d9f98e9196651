// The threads that one job may use. Its result must not depend on them.

#ifndef CONTENT_COOKER_CONTRACT_THREAD_SHARE_H_
#define CONTENT_COOKER_CONTRACT_THREAD_SHARE_H_

#include <cstddef>
#include <functional>
#include <utility>

namespace content {

class ThreadShare {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): a fixed share is just its count.
  ThreadShare(size_t count = 1) : most_(count) {}
  // `ask` gives how many it may use at the moment, which can grow as other jobs end.
  ThreadShare(size_t most, std::function<size_t()> ask) : most_(most), ask_(std::move(ask)) {}

  size_t most() const { return most_ > 1 ? most_ : 1; }

  // Calls `work` with 0 on this thread, and with some further numbers below `wanted` on others,
  // which may start late. So each call takes pieces of the work until none is left.
  void Run(size_t wanted, const std::function<void(size_t thread)>& work) const;

 private:
  size_t most_;
  std::function<size_t()> ask_;
};

}  // namespace content

#endif  // CONTENT_COOKER_CONTRACT_THREAD_SHARE_H_
