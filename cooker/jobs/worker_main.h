// The inside of a worker process.

#ifndef CONTENT_COOKER_JOBS_WORKER_MAIN_H_
#define CONTENT_COOKER_JOBS_WORKER_MAIN_H_

#include <string_view>

#include "cooker/contract/kind.h"

namespace content {

// The first argument that makes one of our programs a worker.
inline constexpr std::string_view kWorkerFlag = "--worker";

// Serves jobs on standard input, at low priority, until the parent goes. Returns the exit code.
int WorkerMain(const KindTable& kinds);

// Has malloc keep some freed memory, since fresh pages cost more than small imports do. Not for a
// project's daemon, which should stay small.
void ReuseFreedMemory();

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_WORKER_MAIN_H_
