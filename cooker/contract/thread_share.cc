#include "cooker/contract/thread_share.h"

#include <algorithm>
#include <chrono>
#include <future>
#include <thread>
#include <vector>

namespace content {

void ThreadShare::Run(size_t wanted, const std::function<void(size_t thread)>& work) const {
  constexpr std::chrono::milliseconds kAskEvery(5);
  wanted = std::min(wanted, most());
  if (wanted <= 1) return work(0);
  std::promise<void> finished;
  const std::jthread starter([&, end = finished.get_future()] {
    std::vector<std::jthread> others;
    do {
      for (const size_t granted = std::min(wanted, ask_ ? ask_() : wanted);
           others.size() + 1 < granted;)
        others.emplace_back(work, others.size() + 1);
    } while (others.size() + 1 < wanted && end.wait_for(kAskEvery) == std::future_status::timeout);
  });
  // Also if `work` throws, a promise that goes ends the wait.
  const std::promise<void> ends_wait = std::move(finished);
  work(0);
}

}  // namespace content
