// `.trash/`: whatever is taken out of a source folder goes here, under the path that it had.

#ifndef CONTENT_COOKER_IDENTITY_TRASH_H_
#define CONTENT_COOKER_IDENTITY_TRASH_H_

#include <string>

#include "absl/status/status.h"
#include "cooker/project/project.h"

namespace content {

// Where the latest file of that path is kept, relative to the project.
std::string TrashPath(std::string_view path);

// The first of PATH.1, PATH.2 and so on at which nothing is.
std::string FreeNumberedPath(const std::string& path);

// An earlier file of the same path stays in the trash, with a number.
absl::Status MoveToTrash(const Project& project, const std::string& path);

// Renames a file or a folder, or across file systems copies, syncs and removes it. It never
// replaces anything, and after a failure all is where it was.
absl::Status MoveFile(const std::string& from, const std::string& to);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_TRASH_H_
