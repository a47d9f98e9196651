#ifndef CONTENT_TESTS_TEAM_RUNNING_SERVER_H_
#define CONTENT_TESTS_TEAM_RUNNING_SERVER_H_

#include <memory>
#include <string>
#include <vector>

#include "base/file_system.h"
#include "base/text.h"
#include "tests/daemon/running_daemon.h"

namespace content {

// A real contentd on loopback ports of its own choice.
class RunningServer {
 public:
  explicit RunningServer(std::vector<std::string> flags) {
    flags.insert(flags.begin(), {kContentd, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"});
    process_ = std::make_unique<Process>(flags);
    for (std::string line; line.find("listening on") == std::string::npos;) {
      line = process_->ReadLineWith("").value_or("listening on nothing");
      const size_t at = line.find("127.0.0.1:");
      const size_t web = line.find("http");
      if (at != std::string::npos)
        (web == std::string::npos ? address_ : url_) =
            line.substr(std::min(at, web), line.find('"', at) - std::min(at, web));
    }
    EXPECT_FALSE(address_.empty());
  }

  Process& process() { return *process_; }
  const std::string& address() const { return address_; }
  const std::string& url() const { return url_; }

  // The body, and then the status on a line of its own.
  std::string Get(const std::string& path, std::vector<std::string> flags = {}) const {
    flags.insert(flags.begin(),
                 {"curl", "-s", "--noproxy", "*", "-w", "\n%{http_code}", url_ + path});
    return RunToEnd(flags).output;
  }

  int Metric(const std::string& name) const {
    const std::string text = Get("metrics");
    const size_t at = text.find(Cat("\ncontentd_", name, " "));
    return at == std::string::npos ? -1 : std::stoi(text.substr(text.find(' ', at)));
  }
  int cooked() const { return Metric(R"(jobs_total{result="cooked"})"); }

 private:
  std::unique_ptr<Process> process_;
  std::string address_;
  std::string url_;
};

// With its store and its credentials in `home`.
inline std::unique_ptr<RunningServer> StartCookServer(const ScratchProject& home,
                                                      std::vector<std::string> flags = {}) {
  if (std::count(flags.begin(), flags.end(), "--store") == 0)
    flags.insert(flags.end(), {"--store", home.Path("store")});
  flags.insert(flags.end(), {"--cook-server", "--credentials", home.Path(".contentd")});
  return std::make_unique<RunningServer>(flags);
}

inline void JoinTeam(const ScratchProject& project, const std::vector<std::string>& servers,
                     const std::string& more = "") {
  project.Write("content.toml",
                Cat("[team]\nservers = [\"", Join(servers, "\", \""), "\"]\n", more));
}

// Four images and a model with a buffer of its own, all worth asking a server for.
inline void AddTeamSources(const ScratchProject& project) {
  for (int i = 0; i < 3; ++i) project.Write(Cat("assets/Image", i, ".png"), MakePng(i, 128));
  const TestModel model{
      .color_image = "Image0.png", .embedded_image = MakePng(9), .bin = "Crate.bin"};
  project.Write("assets/Crate.gltf", MakeGltf(model));
  project.Write("assets/Crate.bin", MakeBin(model));
}

}  // namespace content

#endif  // CONTENT_TESTS_TEAM_RUNNING_SERVER_H_
