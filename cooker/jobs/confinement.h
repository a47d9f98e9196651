#ifndef CONTENT_COOKER_JOBS_CONFINEMENT_H_
#define CONTENT_COOKER_JOBS_CONFINEMENT_H_

#include "absl/status/status.h"

namespace content {

// Workers started from now on can open no file, so that a fault in an importer reaches neither a
// cook server's store nor its keys. They can run no commands either. Call it before there are other
// threads. It fails, and workers stay as they are, where the kernel does not offer Landlock.
absl::Status ConfineWorkers();

// For a worker, when it starts. After a failure it must take no job.
absl::Status ConfineIfAsked();

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_CONFINEMENT_H_
