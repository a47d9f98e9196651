// A rule's command, as internal settings of the sources that the rule matches, and of their jobs.

#ifndef CONTENT_COOKER_CONTRACT_COMMAND_SETTINGS_H_
#define CONTENT_COOKER_CONTRACT_COMMAND_SETTINGS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cooker/contract/settings.h"

namespace content {

// The kind of a rule that has a command and no importer, and of every command's job.
inline constexpr char kCommandKind[] = "command";

inline constexpr char kCommandSetting[] = "command";
inline constexpr char kExtensionSetting[] = "extension";
// Names in a rule. In a job, each that is set has its value too, as NAME=value.
inline constexpr char kEnvironmentSetting[] = "environment";
inline constexpr char kCleanEnvironmentSetting[] = "clean_environment";

// These are only in jobs.
inline constexpr char kSourceSetting[] = "source";
inline constexpr char kSettingsFileSetting[] = "settings_file";
inline constexpr char kKeepsFilesSetting[] = "keeps_files";
inline constexpr char kQuietSetting[] = "quiet";

// The finding of a failed command that listed what it read.
inline constexpr char kDepfileFinding[] = "depfile";

struct FoundCommand {
  bool is_allowed = false;
  std::optional<std::string> program;
  std::string version;  // Only of a kind's tool.

  void Fields(auto& f) { f(is_allowed, program, version); }
};

std::vector<Setting> CommandSettingRows();

// Empty if there is none.
std::vector<std::string> CommandIn(const SettingValues& values);
// Whether its command has that placeholder.
bool CommandHas(const SettingValues& values, std::string_view placeholder);
inline bool HasManyOutputs(const SettingValues& values) {
  return CommandHas(values, "{output_dir}");
}
// Takes out the command, and what its rule says about it.
void EraseCommand(SettingValues& values);

// NAME=value for each variable that the rule lists, and this process has.
std::vector<std::string> ListedVariables(const SettingValues& values);
// The object that a command gets at {settings}.
std::string SettingsFileOf(const SettingValues& values);

}  // namespace content

#endif  // CONTENT_COOKER_CONTRACT_COMMAND_SETTINGS_H_
