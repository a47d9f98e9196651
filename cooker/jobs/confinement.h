#ifndef CONTENT_COOKER_JOBS_CONFINEMENT_H_
#define CONTENT_COOKER_JOBS_CONFINEMENT_H_

namespace content {

// Workers started from now on can open no file, so that a fault in an importer reaches neither a
// cook server's store nor its keys. They can run no commands either. Call it before there are
// threads.
void ConfineWorkers();

// For a worker, when it starts. It does nothing on a kernel without Landlock.
void ConfineIfAsked();

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_CONFINEMENT_H_
