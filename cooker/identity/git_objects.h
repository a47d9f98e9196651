// Reads a repository's objects through `git cat-file`, so every format that the user's git knows is
// known. That command takes no lock, and runs no filter or hook, so a project cannot make it run
// anything.

#ifndef CONTENT_COOKER_IDENTITY_GIT_OBJECTS_H_
#define CONTENT_COOKER_IDENTITY_GIT_OBJECTS_H_

#include <sys/types.h>

#include <cstdint>
#include <cstdio>
#include <map>
#include <optional>
#include <string>

namespace content {

// For one thread. The process starts at the first question, and goes when this does.
class GitObjects {
 public:
  explicit GitObjects(std::string work_tree) : work_tree_(std::move(work_tree)) {}
  GitObjects(const GitObjects&) = delete;
  ~GitObjects() { Stop(); }

  // False if git is not installed, or refuses the repository. Then no object is found.
  bool Works();

  struct Object {
    std::string id;
    uint64_t size = 0;
    std::optional<std::string> bytes;  // Nothing if there are more than were asked for.
  };
  // Takes any name that git does, such as "HEAD:a/b".
  std::optional<Object> Find(const std::string& name, uint64_t most_bytes);

  // The id of a file in a revision. Each folder is read once.
  std::optional<std::string> IdOf(const std::string& revision, const std::string& path);
  // Whether HEAD@{back} exists. Ask in rising order: git ends at the first that does not.
  bool HasRecentHead(int back);

 private:
  bool Start();
  void Stop();
  std::nullopt_t Fail();

  const std::string work_tree_;
  pid_t pid_ = 0;
  std::FILE* stream_ = nullptr;
  std::optional<bool> works_;
  std::map<int, bool> recent_heads_;
  std::map<std::string, std::map<std::string, std::string>> trees_;
};

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_GIT_OBJECTS_H_
