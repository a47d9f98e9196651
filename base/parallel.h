#ifndef CONTENT_BASE_PARALLEL_H_
#define CONTENT_BASE_PARALLEL_H_

#include <cstddef>
#include <functional>

namespace content {

// How many cores this process may use.
size_t CoreCount();

// Calls `work` for ranges [begin, end) of at most `step` that together make [0, count), from up to
// one thread for each core.
void InParallel(size_t count, size_t step,
                const std::function<void(size_t begin, size_t end)>& work);

}  // namespace content

#endif  // CONTENT_BASE_PARALLEL_H_
