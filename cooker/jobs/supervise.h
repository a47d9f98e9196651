// A command's life inside a worker process.

#ifndef CONTENT_COOKER_JOBS_SUPERVISE_H_
#define CONTENT_COOKER_JOBS_SUPERVISE_H_

#include "cooker/jobs/job.h"

namespace content {

// Runs it with no shell, and returns once neither it nor anything that it started is left, even a
// process that left its group. It is stopped at a limit, or when `parent`, a socket, closes.
CommandEnd Supervise(const CommandRun& run, int parent);

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_SUPERVISE_H_
