#include "base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <set>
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
  const size_t threads = count > step ? std::min({CoreCount(), kMostThreads, count / step}) : 1;
  if (threads == 1) return take();
  // The caller only waits, so its CPU time is that of the work which cannot be shared.
  std::vector<std::jthread> others;
  while (others.size() < threads)
    others.emplace_back([&] {
      pthread_setname_np(pthread_self(), "parallel");
      take();
    });
}

absl::Status InOrder(size_t count, size_t threads, const Step& work, const Step& finish) {
  const size_t most_ahead = finish ? 4 * threads : count;
  std::mutex mutex;  // Guards the next four.
  size_t next = 0;
  size_t finished = 0;
  std::set<size_t> done;
  absl::Status status;
  std::condition_variable has_room;
  const auto take = [&] {
    std::unique_lock lock(mutex);
    while (true) {
      has_room.wait(lock, [&] { return !status.ok() || next <= finished + most_ahead; });
      if (!status.ok() || next == count) return;
      const size_t index = next++;
      lock.unlock();
      const absl::Status worked = work(index);
      lock.lock();
      status.Update(worked);
      if (finish) done.insert(index);
      while (status.ok() && done.erase(finished) != 0) status = finish(finished++);
      has_room.notify_all();
    }
  };
  std::vector<std::thread> others;
  for (size_t left = std::min(threads, count); left > 1; --left) others.emplace_back(take);
  take();
  for (std::thread& other : others) other.join();
  return status;
}

}  // namespace content
