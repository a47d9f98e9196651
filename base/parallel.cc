#include "base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

namespace content {

size_t CoreCount() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void InParallel(size_t count, size_t step,
                const std::function<void(size_t begin, size_t end)>& work) {
  constexpr size_t kMostThreads = 16;
  std::atomic<size_t> next = 0;
  const auto take = [&] {
    for (size_t begin = 0; (begin = next.fetch_add(step)) < count;)
      work(begin, std::min(begin + step, count));
  };
  std::vector<std::jthread> others;
  if (count > step) {
    for (size_t left = std::min({CoreCount(), kMostThreads, count / step}); left > 1; --left)
      others.emplace_back(take);
  }
  take();
}

}  // namespace content
