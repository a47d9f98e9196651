// Keeping the metas on disk in step with the catalog.

#ifndef CONTENT_COOKER_IDENTITY_META_UPKEEP_H_
#define CONTENT_COOKER_IDENTITY_META_UPKEEP_H_

#include <functional>
#include <string>
#include <vector>

#include "cooker/project/project.h"
#include "index/catalog.h"

namespace content {

enum class Unwritten : uint8_t {
  kUnasked,  // Not those that have failed before, or that would undo what a person or git did.
  kAll,
  kAdopted,  // Only those that a source which moved has yet to bring along.
};

// Writes metas that do not hold their source's GUIDs yet. Returns the paths that it changed.
// Calls `meanwhile` once, on this thread: if the metas are many, while the last wait for the disk.
std::vector<std::string> WriteUnwrittenMetas(
    const Project& project, Catalog& catalog, Unwritten which,
    const std::function<void()>& meanwhile = [] {});

// Metas whose source is really gone, and that no other is to bring along.
std::vector<std::string> FindOrphanMetas(const Project& project, Catalog& catalog);

// Takes the parts and nodes that are gone out of the metas of sources that are cooked as they are
// now. Gives those metas.
absl::StatusOr<std::vector<std::string>> PruneMetas(const Project& project, Catalog& catalog,
                                                    bool dry_run);

// Sources that have no meta, and none to bring along.
std::vector<std::string> FindUnmanagedSources(const Project& project, Catalog& catalog);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_META_UPKEEP_H_
