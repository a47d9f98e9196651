// What `contentctl clean` does in the source folders.

#ifndef CONTENT_COOKER_EDITS_CLEAN_H_
#define CONTENT_COOKER_EDITS_CLEAN_H_

#include <string>
#include <vector>

#include "cooker/edits/edit_context.h"

namespace content {

struct CleanRequest {
  bool dry_run = false;
  bool unmanaged = false;
};

struct CleanReport {
  std::vector<std::string> trashed;
  uint64_t freed_bytes = 0;
  std::vector<std::string> pruned;  // Metas that no longer list parts and nodes that are gone.
};

// Moves orphan metas, and if asked sources that have no meta, to the trash, and prunes metas.
absl::StatusOr<CleanReport> CleanSourceFolders(const EditContext& context,
                                               const CleanRequest& request);

}  // namespace content

#endif  // CONTENT_COOKER_EDITS_CLEAN_H_
