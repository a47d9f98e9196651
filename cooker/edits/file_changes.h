// All that one edit does to files. It is planned first, which is all that a dry run does, and then
// carried out wholly or not at all.

#ifndef CONTENT_COOKER_EDITS_FILE_CHANGES_H_
#define CONTENT_COOKER_EDITS_FILE_CHANGES_H_

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/diagnostic.h"
#include "base/status.h"
#include "cooker/project/project.h"

namespace content {

// Paths are relative to the project.
struct EditReport {
  std::vector<std::pair<std::string, std::string>> moved;  // Without their metas.
  std::vector<std::string> rewritten;                      // By their new paths.
  std::vector<std::string> trashed;
  Diagnostics diagnostics;
};

class FileChanges {
 public:
  // A file with its meta, or a folder.
  void Move(const std::string& from, const std::string& to) { moves_.emplace_back(from, to); }
  void Trash(const std::string& path) { trashed_.push_back(path); }
  // `path` is where the file is before any move, and `before` what it holds: nothing if it is new.
  void Write(const std::string& path, std::optional<std::string> before, std::string after);
  void Say(Diagnostic diagnostic) { diagnostics_.push_back(std::move(diagnostic)); }

  const std::vector<std::pair<std::string, std::string>>& moves() const { return moves_; }
  // Where a file or a folder will be.
  std::string PlaceOf(const std::string& path) const;
  // What a file is to hold, or null if it stays as it is.
  const std::string* TextOf(const std::string& path) const;

  // Refuses to write a read-only file. If `confined`, also to touch one that links put outside the
  // source folders.
  absl::Status Check(const Project& project, bool confined) const;
  absl::Status Apply(const Project& project) const;

  EditReport Report() const;
  std::set<std::string> TouchedPaths() const;

 private:
  struct Text {
    std::optional<std::string> before;
    std::string after;
  };

  std::vector<std::pair<std::string, std::string>> moves_;
  std::vector<std::string> trashed_;
  std::map<std::string, Text> texts_;
  Diagnostics diagnostics_;
};

// PermissionDenied unless the path is below a source folder, also once links are followed.
absl::Status CheckConfined(const Project& project, const std::string& path);

}  // namespace content

#endif  // CONTENT_COOKER_EDITS_FILE_CHANGES_H_
