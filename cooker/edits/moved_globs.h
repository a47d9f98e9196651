// Keeps the globs of content.toml true when sources move.

#ifndef CONTENT_COOKER_EDITS_MOVED_GLOBS_H_
#define CONTENT_COOKER_EDITS_MOVED_GLOBS_H_

#include "cooker/edits/edit_context.h"
#include "cooker/edits/file_changes.h"

namespace content {

// Plans that a glob which spells out a moved file or folder goes with it, and gives the project as
// it will then be. `renaming` is for the virtual paths that paks leave out.
absl::StatusOr<Project> FollowGlobs(const EditContext& context, const Renaming& renaming,
                                    FileChanges& changes);

// With a slash at the end, or "" outside the source folders.
std::string VirtualFolder(const Project& project, const std::string& path);

}  // namespace content

#endif  // CONTENT_COOKER_EDITS_MOVED_GLOBS_H_
