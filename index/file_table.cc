#include "index/file_table.h"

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
}

void FileTable::Erase(std::string_view path) { db_.Run("DELETE FROM files WHERE path = ?", path); }

}  // namespace content
