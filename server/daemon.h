// The daemon: a server, a watcher and the project's socket, around a libuv loop. The loop only
// passes events along; it never cooks and never waits for a cook.

#ifndef CONTENT_SERVER_DAEMON_H_
#define CONTENT_SERVER_DAEMON_H_

#include <memory>
#include <string>

#include "server/server.h"

namespace content {

struct DaemonOptions {
  ServerOptions server;
  size_t most_watches = SIZE_MAX;
  // A full scan finds what gave no event, such as a write through a new hard link.
  std::chrono::milliseconds between_full_scans = std::chrono::minutes(4);
};

class Daemon {
 public:
  // Takes the project's lock; AlreadyExists when another daemon has it. Clients can connect when
  // this returns, and are served once Run() is called.
  static absl::StatusOr<std::unique_ptr<Daemon>> Start(DaemonOptions options);
  virtual ~Daemon() = default;

  // Until Stop(), or with `until_signal` also SIGINT or SIGTERM.
  virtual void Run(bool until_signal) = 0;

  // From any thread.
  virtual void Stop() = 0;

  virtual Server& server() = 0;
};

}  // namespace content

#endif  // CONTENT_SERVER_DAEMON_H_
