// A project's folder and configuration: where things are, and which files are sources.

#ifndef CONTENT_COOKER_PROJECT_PROJECT_H_
#define CONTENT_COOKER_PROJECT_PROJECT_H_

#include <optional>
#include <string>
#include <string_view>

#include "cooker/project/config.h"

namespace content {

inline constexpr std::string_view kMetaExtension = ".meta";

// Ends the names of our own half-written files in source folders.
inline constexpr std::string_view kTemporarySuffix = ".contentd-tmp";

std::string MetaPath(std::string_view source);

// Dot-files, and editors' temporary and backup files.
bool IsScratchName(std::string_view name);

// Paths are relative to the project unless said otherwise. Immutable.
class Project {
 public:
  // Derived files go to `content_folder`, which is absolute; by default content/ in the project.
  Project(std::string root, Config config, const KindTable& kinds,
          const std::string& content_folder = "");

  const std::string& root() const { return root_; }
  const Config& config() const { return config_; }
  const KindTable& kinds() const { return *kinds_; }

  std::string Absolute(std::string_view path) const;
  const std::string& content_folder() const { return content_folder_; }
  std::string catalog_path() const { return content_folder_ + "/catalog.db"; }
  std::string store_folder() const { return content_folder_ + "/store"; }
  std::string scratch_folder() const { return content_folder_ + "/scratch"; }
  std::string cooked_folder() const { return content_folder_ + "/cooked"; }

  // The position of the source folder that holds `path`. Folders whose names start with a dot
  // are never looked into, so what they hold is in none.
  std::optional<size_t> FolderOf(std::string_view path) const;

  // Nothing when a file of this path is no source.
  std::optional<SourceKind> Classify(std::string_view path) const;

  // For a file that the command of that source wrote. Globs see it as SOURCE.parts/NAME.
  OutputKind ClassifyOutput(std::string_view source, const std::string& name) const;

  // The source that `path` is, or is the meta of.
  std::optional<std::string> SourceOf(std::string_view path) const;

 private:
  std::string root_;
  Config config_;
  const KindTable* kinds_;
  std::string content_folder_;
};

// The real path of the project `given`, or with "" of the nearest folder upward that has
// content.toml or assets/.
absl::StatusOr<std::string> LocateProject(const std::string& given);

// A file that people write, and that is read whole. Those have a size limit of their own.
absl::StatusOr<std::string> ReadDocumentFile(const std::string& path);

// Makes a folder for derived files, with a .gitignore that keeps all of it out of git. `floor` is
// as for MakeFolders.
absl::Status MakeIgnoredFolder(const std::string& path, std::string_view floor = "");

}  // namespace content

#endif  // CONTENT_COOKER_PROJECT_PROJECT_H_
