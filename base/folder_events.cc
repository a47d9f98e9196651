#include "base/folder_events.h"

#include <sys/inotify.h>
#include <unistd.h>

#include <cerrno>

#include "base/archive.h"
#include "base/path.h"

namespace content {
namespace {

constexpr uint32_t kGone = IN_DELETE | IN_MOVED_FROM | IN_DELETE_SELF | IN_MOVE_SELF | IN_UNMOUNT;
constexpr uint32_t kMask = kGone | IN_CREATE | IN_MODIFY | IN_CLOSE_WRITE | IN_MOVED_TO |
                           IN_ATTRIB | IN_ONLYDIR | IN_EXCL_UNLINK;

FolderEvent::Kind KindOf(uint32_t mask) {
  if ((mask & kGone) != 0) return FolderEvent::Kind::kGone;
  const bool writing = (mask & (IN_CREATE | IN_MODIFY)) != 0 && (mask & IN_ISDIR) == 0;
  return writing ? FolderEvent::Kind::kWriting : FolderEvent::Kind::kSettled;
}

}  // namespace

FolderEvents::FolderEvents(std::string base)
    : base_(std::move(base)), inotify_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {}

absl::Status FolderEvents::Watch(const std::string& folder) {
  if (!inotify_.valid()) return absl::ResourceExhaustedError("no inotify instance is left");
  const int watch = inotify_add_watch(fd(), JoinPath(base_, folder).c_str(), kMask);
  if (watch < 0) return ErrnoError(errno, "watch", folder);
  if (const auto old = watches_.find(folder); old != watches_.end() && old->second != watch)
    Detach(folder, old->second);
  watches_[folder] = watch;
  paths_[watch].insert(folder);
  return absl::OkStatus();
}

void FolderEvents::Forget(const std::string& folder) {
  auto it = watches_.lower_bound(folder);
  while (it != watches_.end() && it->first.starts_with(folder)) {
    if (folder.empty() || IsWithin(it->first, folder)) {
      Detach(it->first, it->second);
      it = watches_.erase(it);
    } else {
      ++it;
    }
  }
}

void FolderEvents::Detach(const std::string& folder, int watch) {
  paths_[watch].erase(folder);
  if (!paths_[watch].empty()) return;
  paths_.erase(watch);
  inotify_rm_watch(fd(), watch);
}

std::vector<FolderEvent> FolderEvents::Read() {
  std::vector<FolderEvent> events;
  char buffer[1 << 16];
  for (ssize_t size = 0; (size = read(fd(), buffer, sizeof buffer)) > 0;) {
    for (std::string_view rest(buffer, size); !rest.empty();) {
      const auto event = LoadAt<inotify_event>(rest, 0);
      const char* name = event.len > 0 ? rest.data() + sizeof event : "";
      rest.remove_prefix(sizeof event + event.len);
      if ((event.mask & IN_Q_OVERFLOW) != 0) events.emplace_back();
      const auto folders = paths_.find(event.wd);
      if (folders == paths_.end() || (event.mask & IN_IGNORED) != 0) continue;
      for (const std::string& folder : folders->second)
        events.push_back({KindOf(event.mask), JoinPath(folder, name), event.cookie});
    }
  }
  return events;
}

}  // namespace content
