// A cook's last stage, for every open profile at once: they share one transaction of the catalog.

#ifndef CONTENT_COOKER_SCHEDULE_PUBLISH_ROOTS_H_
#define CONTENT_COOKER_SCHEDULE_PUBLISH_ROOTS_H_

#include "cooker/schedule/open_project.h"

namespace content {

struct PublishOptions {
  // Without it no meta is written, and no first generation is made of nothing.
  bool cooking = false;
  // Without it a root is written only if something has been committed to it.
  bool repairing = false;
  Intent intent = Intent::kWatch;
};

// Writes metas and stages, commits the catalog, swaps the links, and tells the timelines. No
// profile may have followers. Returns whether any has a new generation.
absl::StatusOr<bool> PublishRoots(OpenProject& open, const PublishOptions& options);

// Has a root whose data files are missing or damaged made again. Returns whether there was one.
bool RebuildDamagedRoots(OpenProject& open);

// What only a cook that someone asked for does: trash orphan metas, and check the roots' files. A
// publish follows.
absl::Status TidyUp(OpenProject& open, Intent intent);

// For `clean`: checks every file of the roots, and gives up retired stages. A publish follows.
void CleanRoots(OpenProject& open);

// Makes what a daemon needs to answer the next save, or the next large look-up, quickly. Only right
// after a publish.
absl::Status UseIdleTime(OpenProject& open);

}  // namespace content

#endif  // CONTENT_COOKER_SCHEDULE_PUBLISH_ROOTS_H_
