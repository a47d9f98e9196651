// Hashing files, with the stamps that say for how long each hash holds.

#ifndef CONTENT_COOKER_SCAN_HASHING_H_
#define CONTENT_COOKER_SCAN_HASHING_H_

#include <map>
#include <string>
#include <vector>

#include "base/file_system.h"
#include "cooker/project/project.h"
#include "index/file_table.h"

namespace content {

FileStamp StampOf(const FileStat& stat);

// A write in the same tick as the stamp would not change it, so a fresh stamp proves nothing.
bool IsTrustworthy(const FileStat& stat);

struct HashedFile {
  FileStamp stamp;  // From before it was read.
  bool trusted = false;
  absl::StatusOr<Hash128> hash;
};
using HashedFiles = std::map<std::string, HashedFile>;

// For any thread. It uses every core if there is enough to read. Each entry's name is a path
// relative to the project.
HashedFiles HashFiles(const Project& project, const std::vector<FolderEntry>& files);

}  // namespace content

#endif  // CONTENT_COOKER_SCAN_HASHING_H_
