// The programs that a project's rules name, and the user's permission to run them.

#ifndef CONTENT_COOKER_PROJECT_COMMANDS_H_
#define CONTENT_COOKER_PROJECT_COMMANDS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "cooker/project/project.h"

namespace content {

// A name with a slash is relative to the project, and any other is looked for on PATH. The result
// is absolute, or relative to the project.
std::optional<std::string> FindProgram(const Project& project, const std::string& name);

// Permission is for one command, word for word, in the project at one real path. It is kept in the
// user's own folder, so that nothing in a project can give it.
bool IsAllowed(const std::string& root, const std::vector<std::string>& command);
// Allows each command that the project's content.toml has now.
absl::Status AllowCommands(const std::string& root, const KindTable& kinds);

FoundCommand FindCommand(const Project& project, const std::vector<std::string>& command);
// The program that content.toml names for a kind's tool, or else the one on PATH, which needs no
// permission. It is asked for its version once.
FoundCommand FindTool(const Project& project, const std::string& tool);

// Changes when the command of those settings is allowed, its name comes to mean another program, or
// a variable that they list has another value. Empty if they have none.
std::string DescribeCommand(const Project& project, const SettingValues& settings);

}  // namespace content

#endif  // CONTENT_COOKER_PROJECT_COMMANDS_H_
