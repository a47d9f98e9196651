// Brings a stage's folder from the generation that it holds to the newest, by replaying what
// changed.

#ifndef CONTENT_COOKER_PUBLISH_STAGE_WRITER_H_
#define CONTENT_COOKER_PUBLISH_STAGE_WRITER_H_

#include <set>
#include <string>

#include "absl/status/status.h"
#include "cooker/publish/root_state.h"
#include "index/root_table.h"

namespace content {

struct StagePlan {
  std::string folder;
  Generation holds;  // Zero for a new folder.

  // A stage whose descriptors can be shared by hard link, if `live_folder` is not empty.
  std::string live_folder;
  Generation live;
};

// Adds what must be synced to `unsynced`. Descriptors are replaced, never overwritten; the index
// and the tables are patched in place.
absl::Status WriteStage(const StagePlan& plan, const RootTable& table, const RootState& state,
                        std::set<std::string>& unsynced);

// Changes when anything writes to or replaces the stage's index or tables, or unlinks its data
// files.
Hash128 StageStamps(const std::string& folder);

}  // namespace content

#endif  // CONTENT_COOKER_PUBLISH_STAGE_WRITER_H_
