// What a disk is sure to hold: a file's content as of its last sync, and a folder's entries as of
// its own.

#ifndef CONTENT_TESTS_SUPPORT_POWER_CUT_H_
#define CONTENT_TESTS_SUPPORT_POWER_CUT_H_

#include <map>
#include <string>
#include <vector>

#include "base/file_system.h"

namespace content {

class DurableModel {
 public:
  // Takes everything in `root` as synced. `limbo` is an unused path on the same file system.
  DurableModel(std::string root, std::string limbo);

  void Note(FileOperation operation, const std::string& path);

  // A disk may keep any of what was not synced, so these are the three extremes.
  enum class Loses : uint8_t { kEverything, kOnlyContents, kOnlyNames };

  // Puts the tree as a power cut would leave it. Files keep their inodes.
  void Cut(Loses loses);

 private:
  struct Entry {
    FileKind kind = FileKind::kAbsent;
    uint64_t inode = 0;
    std::string link_target;
  };

  void SyncFile(const std::string& path);
  void SyncFolder(const std::string& path, bool with_folders, bool with_files);
  std::string Keep(const std::string& path, const FileStat& stat);
  void Rebuild(const std::string& path, uint64_t inode, Loses loses);

  std::string root_;
  std::string limbo_;  // A hard link to every file, which also keeps its inode from being reused.
  std::map<uint64_t, File> open_folders_;
  std::map<uint64_t, std::map<std::string, Entry>> folders_;
  std::map<uint64_t, std::string> contents_;
};

}  // namespace content

#endif  // CONTENT_TESTS_SUPPORT_POWER_CUT_H_
