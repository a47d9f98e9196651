// Keeps the catalog's picture of the source folders true. Events are only hints of where to look:
// a file's stamp decides whether it may have changed, and those who depend on it compare hashes.

#ifndef CONTENT_COOKER_SCAN_SCANNER_H_
#define CONTENT_COOKER_SCAN_SCANNER_H_

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cooker/project/project.h"
#include "cooker/scan/quiet_folders.h"
#include "index/file_table.h"

namespace content {

// Told of each folder before it is listed, so that no change falls between listing and watching.
class FolderWatch {
 public:
  virtual ~FolderWatch() = default;
  virtual void Watch(const std::string& folder) = 0;
  virtual void Forget(const std::string& folder) = 0;
};

class Scanner {
 public:
  // `watch` may be null.
  Scanner(const Project& project, Database& database, FolderWatch* watch)
      : project_(project), database_(database), files_(database), watch_(watch) {}

  void ScanEverything();

  // Looks at a file, even if its stamp is as recorded, or at a folder and all below it.
  void ScanHint(const std::string& path);

  // Looks at what can change without an event: links, and source folders themselves.
  // Returns whether there is any such thing that no event will ever speak of.
  bool ScanPolled();

  // Looks again at what could not be read.
  void ScanFailing();

  // Brings one file's record up to date, and returns its hash; empty if it is absent or unreadable.
  Hash128 CurrentHash(const std::string& path);

  // The file's hash as of its last scan.
  Hash128 ScannedHash(const std::string& path);

  // Files that appeared, vanished or may have changed since the last call.
  std::set<std::string> TakeTouched() { return std::exchange(touched_, {}); }

 private:
  enum class Trust : uint8_t { kStamps, kNothing };

  void ScanPath(std::string path, Trust trust);
  // Returns false for a file whose stamp will not do to tell whether it has changed.
  bool Visit(const std::string& path, const FileStat& stat, const std::optional<ScannedFile>& old,
             Trust trust);
  void VisitOutside(const std::string& path, const std::optional<ScannedFile>& old);
  void VisitFolder(ScannedFile& folder, const FileStat& stat);
  void Forget(const ScannedFile& old);
  void ForgetContents(const std::string& folder);
  void Hash(ScannedFile& file) const;
  bool IsSourceFolder(const std::string& path) const;

  const Project& project_;
  Database& database_;
  FileTable files_;
  FolderWatch* watch_;
  std::set<std::string> touched_;
  QuietFolders quiet_;               // During a scan of everything.
  std::vector<FileStat> enclosing_;  // Folders that a link must not lead back into.
};

}  // namespace content

#endif  // CONTENT_COOKER_SCAN_SCANNER_H_
