// A command can depend on which names a folder holds. That input's path ends with a slash.

#ifndef CONTENT_COOKER_PROJECT_LISTINGS_H_
#define CONTENT_COOKER_PROJECT_LISTINGS_H_

#include <string>
#include <vector>

#include "base/file_system.h"
#include "cooker/project/project.h"

namespace content {

inline std::string ListingPath(const std::string& folder) { return folder + "/"; }
inline bool IsListing(std::string_view path) { return path.ends_with('/'); }

// Without metas and scratch files, which come and go as we work.
std::vector<FolderEntry> ListInputs(const Project& project, const std::string& folder);

// Of a file's bytes or a listing's names; empty if it is absent or cannot be read.
Hash128 HashInput(const Project& project, const std::string& path);

}  // namespace content

#endif  // CONTENT_COOKER_PROJECT_LISTINGS_H_
