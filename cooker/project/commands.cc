#include "cooker/project/commands.h"

#include <unistd.h>

#include "absl/strings/str_replace.h"
#include "base/archive.h"
#include "base/file_system.h"
#include "base/path.h"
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
  for (const Rule& rule :
       LoadConfig(root, kinds, reported_by_the_cooker).value_or(Config{}).rules) {
    const std::vector<std::string> command = CommandOf(rule);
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

std::string DescribeCommands(const Project& project) {
  std::string description;
  for (const Rule& rule : project.config().rules) {
    const std::vector<std::string> command = CommandOf(rule);
    if (!command.empty())
      description +=
          Serialize(IsAllowed(project.root(), command), FindProgram(project, command[0]));
  }
  return description;
}

}  // namespace content
