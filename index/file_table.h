// What the last scan saw of each file and folder in the source folders.

#ifndef CONTENT_INDEX_FILE_TABLE_H_
#define CONTENT_INDEX_FILE_TABLE_H_

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/file_system.h"
#include "index/database.h"

namespace content {

struct FileStamp {
  uint64_t size = 0;
  int64_t mtime_ns = 0;
  int64_t ctime_ns = 0;
  uint64_t inode = 0;

  bool operator==(const FileStamp&) const = default;
  void Fields(auto& f) { f(size, mtime_ns, ctime_ns, inode); }
};

// The `folder` of a file that is in no source folder, and that a command reads.
inline constexpr char kOutsideFolder[] = "/";

struct ScannedFile {
  std::string path;  // Relative to the project.
  std::string folder;
  FileKind kind = FileKind::kAbsent;
  FileStamp stamp;
  bool trusted = false;  // The stamp was old enough that any later write must change it.
  bool polled = false;   // It can change with no event in its folder, as a link can.
  Hash128 hash;          // Empty until something depends on the content.
  std::string error;     // Why it could not be read.
  bool ignored = false;  // A file in a source folder that is neither a source nor its meta.

  bool operator==(const ScannedFile&) const = default;
  void Fields(auto& f) { f(path, folder, kind, stamp, trusted, polled, hash, error, ignored); }
};

// A digest of a folder whose every file is recorded and trusted. Any change to those records drops
// it.
struct ListingRecord {
  std::string folder;
  Hash128 digest;

  void Fields(auto& f) { f(folder, digest); }
};

class FileTable {
 public:
  explicit FileTable(Database& database) : db_(database) {}

  std::optional<ScannedFile> Find(std::string_view path) const;
  std::vector<ScannedFile> InFolder(std::string_view folder) const;  // By name.
  std::vector<ScannedFile> Polled() const;
  std::vector<ScannedFile> Failing() const;
  std::vector<std::string> RegularFiles() const;  // In the source folders.
  std::vector<std::string> IgnoredAndUnread() const;
  std::vector<ScannedFile> Hashed() const;
  // The first of the regular files that start with `prefix`, and hold `piece`, to be `wanted`.
  std::optional<std::string> FirstOf(std::string_view prefix, std::string_view piece,
                                     const std::function<bool(const std::string&)>& wanted) const;

  void Put(const ScannedFile& file);
  void SetIgnored(std::string_view path, bool ignored);
  void Erase(std::string_view path);

  std::vector<ListingRecord> Listings() const;
  void PutListing(const ListingRecord& listing);

 private:
  Database& db_;
};

}  // namespace content

#endif  // CONTENT_INDEX_FILE_TABLE_H_
