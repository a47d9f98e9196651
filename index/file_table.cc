#include "index/file_table.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"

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

std::vector<std::string> FileTable::IgnoredAndUnread() const {
  return db_.All<std::string>(
      "SELECT path FROM files INDEXED BY files_ignored WHERE ignored = 1 AND NOT EXISTS (SELECT 1 "
      "FROM "
      "inputs WHERE inputs.path = files.path)");
}

std::vector<ScannedFile> FileTable::Hashed() const {
  return db_.All<ScannedFile>("SELECT * FROM files WHERE kind = ? AND hash != ?",
                              FileKind::kRegular, Hash128{});
}

std::optional<std::string> FileTable::FirstOf(
    std::string_view prefix, std::string_view piece,
    const std::function<bool(const std::string&)>& wanted) const {
  // No UTF-8 text has this byte, so it sorts after them all.
  const std::string end = Cat(prefix, "\xFF");
  for (std::string after(prefix);;) {
    const std::vector<std::string> paths = db_.All<std::string>(
        "SELECT path FROM files WHERE path > ?1 AND path < ?2 AND kind = ?3 AND (?4 = '' OR "
        "instr(path, ?4)) ORDER BY path LIMIT 64",
        after, end, FileKind::kRegular, piece);
    if (paths.empty()) return std::nullopt;
    const auto found = std::find_if(paths.begin(), paths.end(), wanted);
    if (found != paths.end()) return *found;
    after = paths.back();
  }
}

void FileTable::SetIgnored(std::string_view path, bool ignored) {
  db_.Run("UPDATE files SET ignored = ?2 WHERE path = ?1 AND ignored IS NOT ?2", path, ignored);
}

void FileTable::Put(const ScannedFile& file) {
  db_.Run("REPLACE INTO files VALUES (?,?,?,?,?,?,?,?,?,?,?,?)", file);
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
