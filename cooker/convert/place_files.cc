#include "cooker/convert/place_files.h"

#include <unistd.h>

#include <set>

#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/project/project.h"

namespace content {
namespace {

// The project's lock may be a daemon's, so two commands can write here at once.
std::string TemporaryPath(const std::string& folder, size_t position) {
  return JoinPath(folder, Cat(".import-", getpid(), "-", position, kTemporarySuffix));
}

// A replaced file ends up under the temporary name, from where it can be brought back.
RenameMode ModeOf(const FileToPlace& file) {
  return file.replaces ? RenameMode::kExchange : RenameMode::kNoReplace;
}

absl::Status WriteAndName(const std::string& folder, const std::vector<FileToPlace>& files,
                          size_t& named) {
  RETURN_IF_ERROR(MakeFolders(folder));
  std::set<std::string> written;
  for (size_t i = 0; i < files.size(); ++i)
    RETURN_IF_ERROR(WriteFile(*written.insert(TemporaryPath(folder, i)).first, files[i].bytes));
  RETURN_IF_ERROR(SyncPaths(written));
  for (; named < files.size(); ++named)
    RETURN_IF_ERROR(Rename(TemporaryPath(folder, named), JoinPath(folder, files[named].name),
                           ModeOf(files[named])));
  return absl::OkStatus();
}

}  // namespace

absl::Status PlaceFiles(const std::string& folder, const std::vector<FileToPlace>& files) {
  std::vector<std::string> new_folders;
  for (std::string path = folder; path.size() > 1 && !Exists(path); path = DirName(path))
    new_folders.push_back(path);
  size_t named = 0;
  absl::Status status = WriteAndName(folder, files, named);
  for (size_t i = files.size(); i-- > 0;) {
    const bool must_undo = !status.ok() && i < named;
    if (!must_undo ||
        Rename(JoinPath(folder, files[i].name), TemporaryPath(folder, i), ModeOf(files[i])).ok())
      RemoveFile(TemporaryPath(folder, i)).IgnoreError();
  }
  for (size_t i = 0; !status.ok() && i < new_folders.size(); ++i) RemoveEmptyFolder(new_folders[i]);
  return status;
}

}  // namespace content
