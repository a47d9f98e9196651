#include "server/project_lock.h"

#include <sys/socket.h>

#include <cstdio>
#include <thread>

#include "base/status.h"
#include "base/text.h"

namespace content {

absl::StatusOr<std::variant<File, Channel>> LockOrConnect(const std::string& project) {
  constexpr int kQuietAttempts = 200;
  ASSIGN_OR_RETURN(File folder, File::Open(project, File::Mode::kFolder));
  for (int attempt = 0;; ++attempt) {
    const absl::StatusOr<bool> locked = folder.TryLock(File::Lock::kExclusive);
    if (!locked.ok())
      return absl::FailedPreconditionError(
          Cat(std::string(locked.status().message()),
              "; its file system has no locks, so mount it with them, or work on a local disk"));
    if (*locked) return folder;
    absl::StatusOr<Channel> channel = ChannelToProject(project);
    if (channel.ok()) return *std::move(channel);
    if (!absl::IsUnavailable(channel.status())) return channel.status();
    if (attempt == kQuietAttempts)
      std::fprintf(stderr, "waiting for another process to finish with %s\n", project.c_str());
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

int DaemonProcessId(const File& project) {
  const sockaddr_un address = SocketAddress(project);
  const Descriptor probe(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  ucred peer{};
  socklen_t size = sizeof peer;
  if (connect(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return 0;
  return getsockopt(probe.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? peer.pid : 0;
}

}  // namespace content
