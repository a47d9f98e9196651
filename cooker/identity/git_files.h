// What git has of a project's files. Outside a work tree it has nothing.

#ifndef CONTENT_COOKER_IDENTITY_GIT_FILES_H_
#define CONTENT_COOKER_IDENTITY_GIT_FILES_H_

#include <map>
#include <optional>
#include <string>

#include "cooker/identity/git_objects.h"
#include "cooker/identity/git_state.h"
#include "cooker/identity/meta.h"

namespace content {

// For one thread, and for one short piece of work: it keeps what it has read. Paths are relative to
// the project.
class GitFiles {
 public:
  enum class Place : uint8_t { kHead, kIndex };

  explicit GitFiles(const Project& project) : project_(project) {}

  bool IsInWorkTree(const std::string& path);
  // Of its own work tree, if that is another than its source folder's, as a submodule is.
  GitState StateOfInnerTree(const std::string& path);

  bool IsInHead(const std::string& path);
  // Whether a commit that was checked out lately has it, or the newest stash.
  bool HadLately(const std::string& path);
  bool IsUnmerged(const std::string& path);
  // Whether git has the file as it is on the disk, but for line ends and LFS.
  bool HasUnchanged(Place place, const std::string& path);
  // Nothing also if it does not parse.
  std::optional<Meta> MetaOf(Place place, const std::string& source);

 private:
  struct Located {
    GitObjects* objects = nullptr;
    std::string top;
    std::string path;  // From the top.
  };

  Located Locate(const std::string& path);
  const Located& LocateFolder(const std::string& absolute);
  std::optional<GitObjects::Object> Find(Place place, const std::string& path, uint64_t most_bytes);

  const Project& project_;
  std::map<std::string, GitObjects> trees_;
  std::map<std::string, Located> folders_;
};

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_GIT_FILES_H_
