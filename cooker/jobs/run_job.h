// Seeing one job through: find it in the store, or else have the team or a worker run it.

#ifndef CONTENT_COOKER_JOBS_RUN_JOB_H_
#define CONTENT_COOKER_JOBS_RUN_JOB_H_

#include <memory>
#include <string>

#include "cooker/contract/outputs.h"
#include "cooker/jobs/result_store.h"
#include "cooker/jobs/team.h"
#include "cooker/jobs/worker_pool.h"
#include "cooker/project/project.h"

namespace content {

struct JobRequest {
  Job job;
  std::string path;  // Of the source. Empty when the source is a blob in the store.
  std::shared_ptr<const Project> project;
  std::shared_ptr<Team> team;  // May be null.
  std::shared_ptr<const Ticket> ticket;
  std::optional<OutputFile> output;  // What the blob is, if a command wrote it.
  std::vector<Hash128> earlier;      // The files in the store that the source's last link used.
};

// For any thread. It waits for room in the workers' budget.
JobOutcome RunJob(const JobRequest& request, ResultStore& store, WorkerPool& workers);

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_RUN_JOB_H_
