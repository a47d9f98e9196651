// A job that runs a studio's own importer.

#ifndef CONTENT_COOKER_JOBS_COMMAND_JOB_H_
#define CONTENT_COOKER_JOBS_COMMAND_JOB_H_

#include "cooker/jobs/run_job.h"

namespace content {

// Sets the outcome's job and files. The inputs of its result are relative to the project, or
// absolute. A result with an error is not in the store.
absl::StatusOr<JobResult> RunCommandJob(const JobRequest& request, ResultStore& store,
                                        ResultStore::Hold& hold, WorkerPool& workers,
                                        JobOutcome& outcome);

bool IsLfsPointerFile(const std::string& path);

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_COMMAND_JOB_H_
