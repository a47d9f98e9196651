// Tidying the source folders and the store.

#ifndef CONTENT_COOKER_HOUSEKEEPING_H_
#define CONTENT_COOKER_HOUSEKEEPING_H_

#include <functional>
#include <string>
#include <vector>

#include "cooker/jobs/result_store.h"
#include "cooker/project/project.h"
#include "index/catalog.h"

namespace content {

enum class Owed : uint8_t {
  kUntried,  // Those that have not failed before.
  kAll,
  kAdopted,  // Only those that a source which moved has yet to bring along.
};

// Writes metas that do not hold their source's GUIDs yet. Returns the paths that it changed.
// Calls `meanwhile` once, on this thread: if the metas are many, while the last wait for the disk.
std::vector<std::string> WriteOwedMetas(
    const Project& project, Catalog& catalog, Owed which,
    const std::function<void()>& meanwhile = [] {});

// Metas whose source is really gone.
std::vector<std::string> FindOrphanMetas(const Project& project, Catalog& catalog);

// Sources that have no meta, and none to bring along.
std::vector<std::string> FindUnmanagedSources(Catalog& catalog);

// Frees cached results that nothing uses, down to `keep` bytes. Returns the bytes freed.
absl::StatusOr<uint64_t> CollectStore(Catalog& catalog, ResultStore& store, uint64_t keep,
                                      bool dry_run);

// Does so if the unused ones may have outgrown the project's cap.
absl::Status KeepStoreWithinCap(const Project& project, Catalog& catalog, ResultStore& store);

}  // namespace content

#endif  // CONTENT_COOKER_HOUSEKEEPING_H_
