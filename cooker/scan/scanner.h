// Keeps the catalog's picture of the source folders true. Events are only hints of where to look:
// a file's stamp decides whether it may have changed, and those who depend on it compare hashes.

#ifndef CONTENT_COOKER_SCAN_SCANNER_H_
#define CONTENT_COOKER_SCAN_SCANNER_H_

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cooker/project/project.h"
#include "cooker/scan/hashing.h"
#include "cooker/scan/hints.h"
#include "cooker/scan/quiet_folders.h"
#include "index/file_table.h"

namespace content {

struct Changes {
  std::set<std::string> files;  // That appeared, vanished or may have changed.
  // After hints that are `polled`: whether anything can change with no event.
  bool needs_polling = true;
};

class Scanner {
 public:
  // `watch` may be null.
  Scanner(Database& database, SourceWatch* watch)
      : database_(database), files_(database), watch_(watch) {}

  void SetProject(std::shared_ptr<const Project> project) { project_ = std::move(project); }

  // A hinted file is read even if its stamp is as recorded, and a folder is walked. The changes
  // include what CurrentHash has come across since the last scan.
  Changes Scan(const Hints& hints);

  // Brings one file's record up to date, and returns its hash; empty if it is absent or unreadable.
  // Gives nothing if that would mean reading more than `most_bytes`.
  std::optional<Hash128> CurrentHash(const std::string& path, uint64_t most_bytes = UINT64_MAX);
  // Spares CurrentHash the reading of files that another thread has hashed.
  void Remember(const HashedFiles& files);

  // The file's hash as of its last scan.
  Hash128 ScannedHash(const std::string& path);

 private:
  enum class Trust : uint8_t { kStamps, kNothing };

  void ScanEverything();
  void HashEverything();
  bool ScanPolled();
  void ScanHints(const std::set<std::string>& paths);
  void ScanPath(std::string path, Trust trust);
  // Returns false for a file whose stamp will not do to tell whether it has changed.
  bool Visit(const std::string& path, const FileStat& stat, const std::optional<ScannedFile>& old,
             Trust trust);
  void VisitOutside(const std::string& path, const std::optional<ScannedFile>& old);
  Hash128 VisitListing(const std::string& path);
  void VisitFolder(ScannedFile& folder, const FileStat& stat);
  void Forget(const ScannedFile& old);
  void ForgetContents(const std::string& folder);
  void Hash(ScannedFile& file);
  bool IsSourceFolder(const std::string& path) const;

  std::shared_ptr<const Project> project_;
  Database& database_;
  FileTable files_;
  SourceWatch* watch_;
  std::set<std::string> touched_;
  HashedFiles hashed_;               // Ahead of their visits.
  QuietFolders quiet_;               // During a scan of everything.
  std::vector<FileStat> enclosing_;  // Folders that a link must not lead back into.
};

}  // namespace content

#endif  // CONTENT_COOKER_SCAN_SCANNER_H_
