// inotify by path. The kernel queues an event before the call that caused it returns, so one Read()
// sees everything done before it: that is what barriers rest on. Not thread-safe.

#ifndef CONTENT_BASE_FOLDER_EVENTS_H_
#define CONTENT_BASE_FOLDER_EVENTS_H_

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "base/file_system.h"

namespace content {

struct FolderEvent {
  enum class Kind : uint8_t {
    kWriting,   // Created or modified, and perhaps still open. A new link gives only this.
    kSettled,   // Closed after writing, moved here, or a change of attributes.
    kGone,      // Deleted or moved away.
    kOverflow,  // Events were lost; there is no path.
  };
  Kind kind = Kind::kOverflow;
  std::string path;
  uint32_t rename_id = 0;  // Equal, and not zero, for the two halves of a rename.
};

class FolderEvents {
 public:
  // Paths given and reported are relative to `base`.
  explicit FolderEvents(std::string base);

  // Readable when events wait; negative if the system has no inotify instance to spare.
  int fd() const { return inotify_.get(); }
  size_t watch_count() const { return paths_.size(); }

  // Reports changes to the folder's entries. Call again when the path names another folder.
  absl::Status Watch(const std::string& folder);

  // Stops watching the folder and those below it.
  void Forget(const std::string& folder);

  std::vector<FolderEvent> Read();

 private:
  void Detach(const std::string& folder, int watch);

  std::string base_;
  Descriptor inotify_;
  std::map<std::string, int> watches_;
  std::map<int, std::set<std::string>> paths_;  // Symbolic links give one folder several.
};

}  // namespace content

#endif  // CONTENT_BASE_FOLDER_EVENTS_H_
