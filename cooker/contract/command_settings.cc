#include "cooker/contract/command_settings.h"

#include <algorithm>
#include <cstdlib>

#include "base/json.h"
#include "base/text.h"

namespace content {

std::vector<Setting> CommandSettingRows() {
  const auto list = [](const char* name, const char* help) {
    return Setting::List(name, {}, help).With(Setting::kInternal);
  };
  const auto flag = [](const char* name, const char* help) {
    return Setting::Flag(name, false, help).With(Setting::kInternal);
  };
  return {list(kCommandSetting, "The program and its arguments.").With(Setting::kSeenByOthers),
          list(kExtensionSetting, "Added to the name of what it makes."),
          list(kEnvironmentSetting, "The variables that count in its key."),
          Setting::Flag(kCleanEnvironmentSetting, false,
                        "A command sees only a few variables, and those that its rule lists."),
          list(kDeclaredTable, "The defaults of the rule's own settings."),
          list(kOwnTable, "Values for settings that rules declare."),
          list(kSourceSetting, "The source's path, which a command can see."),
          list(kSettingsFileSetting, "The text of the file at {settings}."),
          flag(kKeepsFilesSetting, "Its outputs are the sources of further jobs."),
          flag(kQuietSetting, "What it prints is of no interest unless it fails.")};
}

std::vector<std::string> CommandIn(const SettingValues& values) {
  const auto found = values.find(kCommandSetting);
  return found == values.end() ? std::vector<std::string>() : found->second.texts;
}

bool CommandHas(const SettingValues& values, std::string_view placeholder) {
  const std::vector<std::string> command = CommandIn(values);
  return std::any_of(command.begin(), command.end(), [&](const std::string& argument) {
    return argument.find(placeholder) != std::string::npos;
  });
}

void EraseCommand(SettingValues& values) {
  std::erase_if(values, [](const auto& value) {
    const std::string_view row = std::string_view(value.first).substr(0, value.first.find('.'));
    return row == kCommandSetting || row == kExtensionSetting || row == kEnvironmentSetting ||
           row == kDeclaredTable;
  });
}

std::vector<std::string> ListedVariables(const SettingValues& values) {
  std::vector<std::string> variables;
  const auto names = values.find(kEnvironmentSetting);
  if (names == values.end()) return variables;
  for (const std::string& name : names->second.texts) {
    if (const char* value = std::getenv(name.c_str())) variables.push_back(Cat(name, "=", value));
  }
  return variables;
}

std::string SettingsFileOf(const SettingValues& values) {
  std::vector<std::string> members;
  for (const auto& [name, fallback] : DeclaredIn(values)) {
    const auto own = values.find(Cat(kOwnTable, ".", name));
    members.push_back(
        Cat(QuoteJson(name), ":", own == values.end() ? fallback : Join(own->second.texts, "")));
  }
  return Cat("{", Join(members, ","), "}\n");
}

}  // namespace content
