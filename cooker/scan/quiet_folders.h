// Finds the folders whose files are all as the catalog has them, without reading the catalog's
// record of each file.

#ifndef CONTENT_COOKER_SCAN_QUIET_FOLDERS_H_
#define CONTENT_COOKER_SCAN_QUIET_FOLDERS_H_

#include <map>
#include <string>
#include <vector>

#include "base/file_system.h"
#include "cooker/project/project.h"
#include "index/file_table.h"

namespace content {

// Of the names, the kinds and the files' stamps, in any order.
Hash128 ListingDigest(const std::vector<FolderEntry>& entries);

// Lists the folders on all cores. For each that still has its digest, gives what it holds beside
// regular files.
using QuietFolders = std::map<std::string, std::vector<FolderEntry>>;
QuietFolders FindQuietFolders(const Project& project, const std::vector<ListingRecord>& listings);

}  // namespace content

#endif  // CONTENT_COOKER_SCAN_QUIET_FOLDERS_H_
