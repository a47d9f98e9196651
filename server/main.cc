#include <CLI/CLI.hpp>

#include <csignal>
#include <cstdio>

#include "base/log.h"
#include "base/status.h"
#include "base/text.h"
#include "base/version.h"
#include "cooker/jobs/confinement.h"
#include "cooker/jobs/worker_main.h"
#include "cooker/kinds/all_kinds.h"
#include "cooker/project/commands.h"
#include "server/daemon.h"
#include "server/team/cook_server.h"
#include "server/web/browser.h"
#include "server/web/http_server.h"

namespace content {
namespace {

struct Flags {
  std::string project;
  std::vector<std::string> profiles;
  bool manual = false;
  bool allow_commands = false;

  HostOptions host;
  std::string http;
  bool log_json = false;

  bool cook_server = false;
  std::string store;
  uint64_t store_mb = 50'000;
  S3Options s3;
  RemoteLimits limits;
};

absl::StatusOr<std::unique_ptr<HttpServer>> StartHttp(const std::string& address, Guard& guard,
                                                      HttpRoutes routes) {
  if (address.empty()) return nullptr;
  ASSIGN_OR_RETURN(auto http, HttpServer::Start(address, guard, std::move(routes)));
  LogInfo(Cat("the web address is ", http->url()));
  return http;
}

absl::Status ServeProject(Flags flags) {
  ASSIGN_OR_RETURN(const std::string root, LocateProject(flags.project));
  if (flags.allow_commands) RETURN_IF_ERROR(AllowCommands(root, AllKinds()));
  Diagnostics reported_by_the_cooker;
  const Config config = LoadConfig(root, AllKinds(), reported_by_the_cooker).value_or(Config{});
  if (flags.host.listen.empty()) flags.host.listen = config.listen;
  const auto mode =
      flags.manual ? CookerOptions::Mode::kOnRequest : CookerOptions::Mode::kAutomatic;
  ASSIGN_OR_RETURN(const std::unique_ptr<Daemon> daemon,
                   Daemon::Start({{{root, mode, flags.profiles}, flags.host}}));
  Server& server = daemon->server();
  ASSIGN_OR_RETURN(const auto http,
                   StartHttp(flags.http.empty() ? config.http : flags.http, server.guard(),
                             BrowserRoutes(server.cooker(), server.calls())));
  daemon->Run(true);
  return absl::OkStatus();
}

absl::Status ServeTeam(Flags flags) {
  sigset_t stopping;
  sigemptyset(&stopping);
  sigaddset(&stopping, SIGINT);
  sigaddset(&stopping, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stopping, nullptr);

  if (const absl::Status confined = ConfineWorkers(); !confined.ok())
    LogWarning(Cat(std::string(confined.message()), "; they can open whatever this user can"));
  flags.s3.url = flags.store;
  ASSIGN_OR_RETURN(auto store, flags.store.starts_with("s3://")
                                   ? OpenS3Store(flags.s3)
                                   : OpenFolderStore(flags.store, flags.store_mb << 20));
  ASSIGN_OR_RETURN(const auto server,
                   CookServer::Start({flags.host, flags.limits}, std::move(store)));
  ASSIGN_OR_RETURN(const auto http, StartHttp(flags.http, server->guard(), {}));
  LogInfo(Cat("listening on ", Join(server->addresses(), " and ")));
  int signal = 0;
  sigwait(&stopping, &signal);
  LogInfo("stopping");
  return absl::OkStatus();
}

void AddCookServerFlags(CLI::App& app, Flags& flags) {
  constexpr char kGroup[] = "A cook server";
  CLI::Option* server = app.add_flag("--cook-server", flags.cook_server,
                                     "Serve no project, and cook for workstations")
                            ->group(kGroup);
  server->excludes("--project", "--profile", "--manual", "--allow-commands")->needs("--listen");
  const auto add = [&](const char* name, auto& value, const char* help, const char* type) {
    return app.add_option(name, value, help)
        ->group(kGroup)
        ->needs(server)
        ->capture_default_str()
        ->type_name(type);
  };
  const auto add_number = [&](const char* name, auto& value, const char* help) {
    add(name, value, help, "N")->check(CLI::Range(1.0, 1e9).description(""));
  };
  server->needs(add("--store", flags.store, "Where results are kept", "DIR|s3://BUCKET/PREFIX"));
  add_number("--store-mb", flags.store_mb, "The most that a folder holds");
  add("--s3-endpoint", flags.s3.endpoint, "The S3 service", "URL");
  add("--s3-region", flags.s3.region, "The bucket's region", "NAME");
  add("--s3-credentials", flags.s3.credentials, "Read the AWS_ variables from this file", "FILE");
  add_number("--workers", flags.limits.workers, "Imports at once; by default one for each core");
  add_number("--total-memory-mb", flags.limits.total_memory_mb,
             "For all imports together; by default three quarters of the machine's");
  add_number("--max-jobs", flags.limits.max_jobs, "Refuse jobs past this many, running or waiting");
  add_number("--max-upload-mb", flags.limits.max_upload_mb,
             "Refuse a source that is larger, with the files that it reads");
  add_number("--job-seconds", flags.limits.job.seconds, "Stop an import after this long");
  add_number("--job-memory-mb", flags.limits.job.memory_mb, "Stop an import that uses more");
}

int Main(int argc, char** argv) {
  constexpr int kCannotRun = 2;
  CLI::App app("Watches a project's sources, cooks them, and serves the results over gRPC.",
               "contentd");
  Flags flags;
  app.set_version_flag("--version", Cat("contentd ", kVersion));
  app.add_option("--project", flags.project,
                 "The project's folder; by default the nearest with content.toml or assets/")
      ->type_name("DIR");
  app.add_option("--profile", flags.profiles,
                 "Keep this profile's root up to date; desktop by default")
      ->type_name("NAME");
  app.add_flag("--manual", flags.manual, "Keep a list of what changed, and cook only when asked");
  app.add_flag("--allow-commands", flags.allow_commands,
               "Allow the commands that content.toml has now, from now on");
  app.add_option("--listen", flags.host.listen,
                 "Serve gRPC on this address, such as 127.0.0.1:7460")
      ->type_name("ADDRESS");
  app.add_option("--http", flags.http, "Serve the content browser and /metrics on this address")
      ->type_name("ADDRESS");
  app.add_option("--credentials", flags.host.credentials,
                 "The folder of tokens and the certificate; .contentd in a project by default")
      ->type_name("DIR");
  app.add_option("--max-message-mb", flags.host.max_message_mb, "Refuse a larger gRPC message")
      ->capture_default_str()
      ->type_name("N")
      ->check(CLI::Range(1, 2047).description(""));
  app.add_flag("--log-json", flags.log_json, "Log a JSON object for each line");
  AddCookServerFlags(app, flags);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kCannotRun;
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  EnableLog(flags.log_json);
  SetUpGrpcForProgram();
  if (flags.cook_server) ReuseFreedMemory();
  const absl::Status status = flags.cook_server ? ServeTeam(flags) : ServeProject(flags);
  if (status.ok()) return 0;
  if (flags.log_json) {
    LogWarning(std::string(status.message()));
  } else {
    std::fprintf(stderr, "contentd: %s\n", std::string(status.message()).c_str());
  }
  return kCannotRun;
}
}  // namespace
}  // namespace content

// NOLINTNEXTLINE(bugprone-exception-escape): CLI11 throws only for a mistake in declaring options.
int main(int argc, char** argv) {
  if (argc == 2 && argv[1] == content::kWorkerFlag) return content::WorkerMain(content::AllKinds());
  return content::Main(argc, argv);
}
