#include "index/file_table.h"
#include "base/path.h"

namespace content {

std::optional<ScannedFile> FileTable::Find(std::string_view path) const {
  return db_.One<ScannedFile>("SELECT * FROM files WHERE path = ?", path);
}

std::vector<ScannedFile> FileTable::InFolder(std::string_view folder) const {
  return db_.All<ScannedFile>(
      "SELECT * FROM files INDEXED BY files_by_folder WHERE folder = ? ORDER BY path", folder);
}

std::vector<ScannedFile> FileTable::Polled() const {
  return db_.All<ScannedFile>("SELECT * FROM files INDEXED BY files_polled WHERE polled");
}

std::vector<ScannedFile> FileTable::Failing() const {
  return db_.All<ScannedFile>("SELECT * FROM files INDEXED BY files_failing WHERE error != ''");
}

std::vector<std::string> FileTable::RegularFiles() const {
  return db_.All<std::string>("SELECT path FROM files WHERE kind = ? AND folder != ?",
                              FileKind::kRegular, std::string_view(kOutsideFolder));
}

void FileTable::Put(const ScannedFile& file) {
  db_.Run("REPLACE INTO files VALUES (?,?,?,?,?,?,?,?,?,?,?)", file);
  db_.Run("DELETE FROM listings WHERE folder = ?", file.folder);
}

void FileTable::Erase(std::string_view path) {
  db_.Run("DELETE FROM files WHERE path = ?", path);
  db_.Run("DELETE FROM listings WHERE folder = ? OR folder = ?", path, DirName(path));
}

std::vector<ListingRecord> FileTable::Listings() const {
  return db_.All<ListingRecord>("SELECT * FROM listings");
}

void FileTable::PutListing(const ListingRecord& listing) {
  db_.Run(
      "INSERT INTO listings VALUES (?1, ?2) ON CONFLICT DO UPDATE SET digest = ?2 WHERE digest != "
      "?2",
      listing);
}

}  // namespace content
