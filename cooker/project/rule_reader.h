// Reads the rules of content.toml, with their commands, and any table of settings.

#ifndef CONTENT_COOKER_PROJECT_RULE_READER_H_
#define CONTENT_COOKER_PROJECT_RULE_READER_H_

#include "cooker/project/config.h"
#include "cooker/project/toml_reader.h"

namespace content {

class RuleReader : public TomlReader {
 public:
  using TomlReader::TomlReader;

  // Without its settings, since any rule may set what another declares.
  Rule ReadRule(const toml::table& table);
  void ReadSettings(const toml::table& table, SettingValues& settings);

 private:
  void ReadCommand(const toml::table& table, Rule& rule);
  void ReadEnvironment(const toml::table& table, Rule& rule);
  void ReadDeclarations(const toml::table& table, Rule& rule);

  Declared declared_;  // By all the rules.
};

}  // namespace content

#endif  // CONTENT_COOKER_PROJECT_RULE_READER_H_
