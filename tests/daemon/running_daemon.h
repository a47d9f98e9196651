#ifndef CONTENT_TESTS_DAEMON_RUNNING_DAEMON_H_
#define CONTENT_TESTS_DAEMON_RUNNING_DAEMON_H_

#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "base/json.h"
#include "client/client.h"
#include "server/daemon.h"
#include "tests/support/process.h"
#include "tests/support/scratch_project.h"

namespace content {

inline constexpr char kContentd[] = "server/contentd";

// A daemon on a thread of the test's own process.
class RunningDaemon {
 public:
  explicit RunningDaemon(const ScratchProject& project, DaemonOptions options = Automatic());
  ~RunningDaemon();

  static DaemonOptions Automatic();

  Server& server() { return daemon_->server(); }
  const Client& client() const { return client_; }
  ProjectReport Cook() { return Must(server().cooker().Cook({})).report; }

  // The newest generation, after the barrier. Unlike Cook(), this rests on the watcher alone.
  std::unique_ptr<DaemonContent> CatchUp() const {
    return Must(client_.Open(Client::Wait::kForSaves));
  }

  // Waits, with no barrier, until a change says that the asset changed.
  void AwaitChange(GenerationId after, const std::string& path) const;

 private:
  std::unique_ptr<Daemon> daemon_;
  Client client_;
  std::thread thread_;
};

// A real contentd, ready for clients.
std::unique_ptr<Process> SpawnDaemon(const ScratchProject& project,
                                     std::vector<std::string> flags = {});

// A real contentctl. `prefix` is a command to run it under.
Finished Ctl(const ScratchProject& project, const std::vector<std::string>& arguments,
             std::vector<std::string> prefix = {});
Json CtlJson(const ScratchProject& project, std::vector<std::string> arguments, int exit_code = 0);
std::string ContentctlPath();

// A list's strings, or with `key` that member of each of its objects.
std::vector<std::string> Strings(const Json* list, const std::string& key = "");

// How far along X the first mesh of a model reaches: one more than its TestPart::shape.
float ReachOf(const Container& content, const std::string& model);

}  // namespace content

#endif  // CONTENT_TESTS_DAEMON_RUNNING_DAEMON_H_
