#ifndef CONTENT_BASE_PARALLEL_H_
#define CONTENT_BASE_PARALLEL_H_

#include <cstddef>
#include <functional>

#include "absl/status/status.h"

namespace content {

// How many cores this process may use.
size_t CoreCount();

// Calls `work` for ranges [begin, end) of at most `step` that together make [0, count), from up to
// one thread for each core.
void InParallel(size_t count, size_t step,
                const std::function<void(size_t begin, size_t end)>& work);

// Calls `work` for each of [0, count), from up to `threads` threads. If there is a `finish`, it is
// then called for each, in order and one at a time, and work stays a few items a thread ahead of
// it. Stops at a failure.
using Step = std::function<absl::Status(size_t index)>;
absl::Status InOrder(size_t count, size_t threads, const Step& work, const Step& finish = nullptr);

}  // namespace content

#endif  // CONTENT_BASE_PARALLEL_H_
