// Freeing the results that no link uses.

#ifndef CONTENT_COOKER_SCHEDULE_STORE_UPKEEP_H_
#define CONTENT_COOKER_SCHEDULE_STORE_UPKEEP_H_

#include "cooker/jobs/result_store.h"
#include "cooker/project/project.h"
#include "index/catalog.h"

namespace content {

// Frees cached results that nothing uses, down to `keep` bytes. Returns the bytes freed.
absl::StatusOr<uint64_t> CollectStore(Catalog& catalog, ResultStore& store, uint64_t keep,
                                      bool dry_run);

// Does so if the unused ones may have outgrown the project's cap.
absl::Status KeepStoreWithinCap(const Project& project, Catalog& catalog, ResultStore& store);

}  // namespace content

#endif  // CONTENT_COOKER_SCHEDULE_STORE_UPKEEP_H_
