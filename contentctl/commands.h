// The commands. Each prints its result and gives its exit code; a failure is printed by main, and
// exits 1 if it is NotFound or a ContentError and 2 otherwise.

#ifndef CONTENT_CONTENTCTL_COMMANDS_H_
#define CONTENT_CONTENTCTL_COMMANDS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cooker/project/config.h"

namespace content {

struct Arguments {
  std::string project;
  std::string server;
  std::string profile;
  std::vector<std::string> from;  // A stack, from the bottom up.
  bool json = false;
  bool wait = false;

  std::vector<std::string> operands;
  PakSettings pak;  // Also for the other commands that choose assets.
  std::vector<std::string> errors;
  std::string output;
  std::string to;
  std::string hash;
  std::string credentials;
  std::string role = "read";
  unsigned jobs = 0;
  bool allow_commands = false;
  bool frozen = false;
  bool strict = false;
  bool recursive = false;
  bool reverse = false;
  bool direct = false;
  bool dot = false;
  bool reproducible = false;
  bool dry_run = false;
  bool unmanaged = false;
  bool force = false;
  bool problems = false;
  // By default the version of content.toml says.
  std::optional<bool> git;
  std::optional<bool> keep_models;
  std::optional<bool> whole_source;
};

enum class Exit : uint8_t { kSuccess = 0, kContentErrors = 1, kCannotRun = 2 };
using Outcome = absl::StatusOr<Exit>;

// git_commands.cc
Outcome RunInit(const Arguments& arguments);
Outcome RunMergeMeta(const Arguments& arguments);

// project_commands.cc
Outcome RunCook(const Arguments& arguments);
Outcome RunStatus(const Arguments& arguments);
Outcome RunWhy(const Arguments& arguments);
Outcome RunWatch(const Arguments& arguments);
Outcome RunClean(const Arguments& arguments);

// edit_commands.cc
Outcome RunSettings(const Arguments& arguments);
Outcome RunSet(const Arguments& arguments);
Outcome RunMove(const Arguments& arguments);
Outcome RunRemove(const Arguments& arguments);
Outcome RunReplace(const Arguments& arguments);
Outcome RunSave(const Arguments& arguments);
Outcome RunUnused(const Arguments& arguments);

// asset_commands.cc
Outcome RunList(const Arguments& arguments);
Outcome RunResolve(const Arguments& arguments);
Outcome RunDeps(const Arguments& arguments);
Outcome RunInspect(const Arguments& arguments);
Outcome RunCat(const Arguments& arguments);

// credential_commands.cc
Outcome RunToken(const Arguments& arguments);
Outcome RunCertificate(const Arguments& arguments);

// extract_command.cc
Outcome RunExtract(const Arguments& arguments);

// import_command.cc
Outcome RunImport(const Arguments& arguments);

// new_command.cc
Outcome RunNew(const Arguments& arguments);

// stats_command.cc
Outcome RunStats(const Arguments& arguments);

// shipping_commands.cc
Outcome RunExport(const Arguments& arguments);
Outcome RunPack(const Arguments& arguments);

// why_shipped_command.cc
Outcome RunWhyShipped(const Arguments& arguments);

// root_commands.cc
Outcome RunValidate(const Arguments& arguments);

// diff_command.cc

Outcome RunDiff(const Arguments& arguments);

}  // namespace content

#endif  // CONTENT_CONTENTCTL_COMMANDS_H_
