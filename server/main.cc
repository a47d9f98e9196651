#include <CLI/CLI.hpp>

#include <csignal>
#include <cstdio>

#include "base/log.h"
#include "base/status.h"
#include "cooker/jobs/worker_main.h"
#include "cooker/project/commands.h"
#include "server/daemon.h"

namespace content {
namespace {

absl::Status Serve(const std::string& project, bool allow_commands, DaemonOptions options) {
  ASSIGN_OR_RETURN(options.server.cooker.root, LocateProject(project));
  if (allow_commands) RETURN_IF_ERROR(AllowCommands(options.server.cooker.root));
  if (options.server.listen.empty()) {
    Diagnostics reported_by_the_cooker;
    options.server.listen =
        LoadConfig(options.server.cooker.root, reported_by_the_cooker).value_or(Config{}).listen;
  }
  EnableLog();
  ASSIGN_OR_RETURN(const std::unique_ptr<Daemon> daemon, Daemon::Start(std::move(options)));
  daemon->Run(true);
  return absl::OkStatus();
}

int Main(int argc, char** argv) {
  constexpr int kCannotRun = 2;
  CLI::App app("Watches a project's sources, cooks them, and serves the results over gRPC.",
               "contentd");
  std::string project;
  bool manual = false;
  bool allow_commands = false;
  DaemonOptions options;
  app.add_option("--project", project,
                 "The project's folder; by default the nearest with content.toml or assets/")
      ->type_name("DIR");
  app.add_option("--listen", options.server.listen,
                 "Also serve on this loopback address, such as 127.0.0.1:7460")
      ->type_name("ADDRESS");
  app.add_option("--profile", options.server.cooker.profiles,
                 "Keep this profile's root up to date; desktop by default")
      ->type_name("NAME");
  app.add_flag("--manual", manual, "Keep a list of what changed, and cook only when asked");
  app.add_flag("--allow-commands", allow_commands,
               "Allow the commands that content.toml has now, from now on");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kCannotRun;
  }
  options.server.cooker.mode =
      manual ? CookerOptions::Mode::kOnRequest : CookerOptions::Mode::kAutomatic;
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const absl::Status status = Serve(project, allow_commands, std::move(options));
  if (!status.ok()) std::fprintf(stderr, "contentd: %s\n", std::string(status.message()).c_str());
  return status.ok() ? 0 : kCannotRun;
}

}  // namespace

}  // namespace content

// NOLINTNEXTLINE(bugprone-exception-escape): CLI11 throws only for a mistake in declaring options.
int main(int argc, char** argv) {
  if (argc == 2 && argv[1] == content::kWorkerFlag) return content::WorkerMain();
  return content::Main(argc, argv);
}
