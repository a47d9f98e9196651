#include "cooker/project/commands.h"

#include <unistd.h>

#include <mutex>
#include "absl/strings/str_replace.h"
#include "base/archive.h"
#include "base/file_system.h"
#include "base/path.h"
#include "base/shell.h"
#include "base/status.h"
#include "base/system.h"
#include "base/text.h"

namespace content {
namespace {

// Empty if the user has no folder.
std::string PermissionPath(const std::string& root, const std::vector<std::string>& command) {
  const std::string state = UserFolder(UserFiles::kState);
  return state.empty() ? "" : Cat(state, "/allowed/", ToHex(Sha256(Serialize(root, command))));
}

bool CanRun(const std::string& path) {
  return Stat(path).value_or(FileStat{}).kind == FileKind::kRegular &&
         access(path.c_str(), X_OK) == 0;
}

// The program may be a script that starts another, so its bytes do not tell.
std::string VersionOf(const std::string& program) {
  static std::mutex mutex;
  static auto* const known = new std::map<std::string, std::string>;
  const FileStat stat = Stat(program).value_or(FileStat{});
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = known->try_emplace(Serialize(program, stat.inode, stat.ctime_ns));
  if (is_new) entry->second = OutputOf({"timeout", "30", program, "--version"}).value_or("");
  return entry->second;
}

}  // namespace

std::optional<std::string> FindProgram(const Project& project, const std::string& name) {
  if (name.find('/') != std::string::npos) {
    const std::string path = NormalizePath(absl::StrReplaceAll(name, {{"{project}/", ""}}));
    return CanRun(project.Absolute(path)) ? std::optional(path) : std::nullopt;
  }
  const std::string folders =
      EnvironmentVariable("PATH").empty() ? "/usr/bin:/bin" : EnvironmentVariable("PATH");
  for (const std::string_view folder : Split(folders, ':')) {
    if (folder.starts_with('/') && CanRun(JoinPath(folder, name))) return JoinPath(folder, name);
  }
  return std::nullopt;
}

bool IsAllowed(const std::string& root, const std::vector<std::string>& command) {
  const std::string path = PermissionPath(root, command);
  return !path.empty() && Exists(path);
}

absl::Status AllowCommands(const std::string& root, const KindTable& kinds) {
  Diagnostics reported_by_the_cooker;
  const Config config = LoadConfig(root, kinds, reported_by_the_cooker).value_or(Config{});
  std::vector<std::vector<std::string>> commands;
  commands.reserve(config.rules.size() + config.tools.size());
  for (const Rule& rule : config.rules) commands.push_back(CommandIn(rule.settings));
  for (const auto& [tool, program] : config.tools) commands.push_back({program});
  for (const std::vector<std::string>& command : commands) {
    if (command.empty() || IsAllowed(root, command)) continue;
    const std::string path = PermissionPath(root, command);
    absl::Status status = path.empty() ? absl::NotFoundError("the user has no home folder")
                                       : MakeFolders(DirName(path));
    if (status.ok()) status = WriteFile(path, Cat(root, "\n", Join(command, " "), "\n"));
    if (!status.ok())
      return absl::FailedPreconditionError(
          Cat("cannot record that the commands are allowed: ", std::string(status.message()),
              "; set XDG_STATE_HOME to a folder that can be written"));
  }
  return absl::OkStatus();
}

FoundCommand FindCommand(const Project& project, const std::vector<std::string>& command) {
  return {IsAllowed(project.root(), command), FindProgram(project, command.at(0))};
}

FoundCommand FindTool(const Project& project, const std::string& tool) {
  const auto named = project.config().tools.find(tool);
  FoundCommand found = named == project.config().tools.end()
                           ? FoundCommand{true, FindProgram(project, tool)}
                           : FindCommand(project, {named->second});
  if (found.is_allowed && found.program)
    found.version = VersionOf(project.Absolute(*found.program));
  return found;
}

std::string DescribeCommand(const Project& project, const SettingValues& settings) {
  const std::vector<std::string> command = CommandIn(settings);
  if (command.empty()) return "";
  return Serialize(FindCommand(project, command),
                   Sha256(Serialize(command, ListedVariables(settings))));
}

}  // namespace content
