#include "cooker/project/rule_reader.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

namespace content {
namespace {

// So that settings have one reader, for metas and for rules.
Json ToJson(std::string_view key, const toml::node& node) {
  Json value{.boolean = node.value_or(false),
             .number = node.value_or(0.0),
             .string = node.value_or(std::string()),
             .key = std::string(key)};
  if (node.is_boolean()) value.kind = Json::Kind::kBool;
  if (node.is_number() && std::isfinite(value.number)) value.kind = Json::Kind::kNumber;
  if (node.is_string()) value.kind = Json::Kind::kString;
  if (const toml::array* array = node.as_array()) {
    value.kind = Json::Kind::kArray;
    for (const toml::node& item : *array) value.items.push_back(ToJson("", item));
  }
  if (const toml::table* table = node.as_table()) {
    value.kind = Json::Kind::kObject;
    for (const auto& [name, item] : *table) value.items.push_back(ToJson(name.str(), item));
  }
  return value;
}

bool IsName(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(),
                                      [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

}  // namespace

Rule RuleReader::ReadRule(const toml::table& table) {
  CheckKeys(table,
            {"match", "importer", "settings", "command", "extension", "declare", "environment"});
  Rule rule{
      Texts(table, "match"), Text(table, "importer").value_or(""), {}, table.source().begin.line};
  if (!table.contains("match")) Report(table, "a rule needs match, a list of globs");
  if (!rule.importer.empty() && kinds().Named(rule.importer) == nullptr) {
    std::vector<std::string> names;
    for (const Kind& kind : kinds().all()) names.push_back(kind.name);
    Report(*table.get("importer"),
           Cat("there is no importer ", rule.importer, "; the importers are ", Join(names, ", ")));
  }
  ReadCommand(table, rule);
  return rule;
}

void RuleReader::ReadSettings(const toml::table& table, SettingValues& settings) {
  for (const auto& [key, node] : Table(table, "settings")) {
    const std::string json = WriteJson(ToJson("", node));
    const auto value = JsonDocument::Parse(json);
    const absl::Status status =
        value.ok()
            ? kinds().settings().Read(std::string(key.str()), (*value)->root(), settings, declared_)
            : value.status();
    if (!status.ok())
      Report(key, std::string(status.message()),
             absl::IsNotFound(status) ? "unknown-key" : "invalid-config");
  }
}

void RuleReader::ReadCommand(const toml::table& table, Rule& rule) {
  const toml::node* node = table.get("command");
  if (node == nullptr) {
    if (rule.importer == kCommandKind || table.contains("extension") || table.contains("declare") ||
        table.contains("environment"))
      Report(table, "the rule needs a command, a list of a program and its arguments");
    return;
  }
  if (!node->is_array() || !node->is_homogeneous(toml::node_type::string))
    return Report(
        *node,
        R"(command must be a list of a program and its arguments, such as ["tool", "{input}", "{output}"]; no shell runs it)");
  if (rule.importer.empty()) rule.importer = kCommandKind;
  std::vector<std::string>& command = rule.settings[kCommandSetting].texts;
  for (const toml::node& argument : *node->as_array()) {
    const std::string& text = command.emplace_back(argument.as_string()->get());
    const size_t open = text.find('{');
    const std::string word =
        open == std::string::npos ? "" : text.substr(open, text.find('}', open) - open + 1);
    const std::string meant =
        word.size() < 5 ? ""
                        : NearestMatch(word, {"{input}", "{output}", "{depfile}", "{profile}",
                                              "{project}", "{output_dir}", "{settings}"});
    if (!meant.empty() && meant != word)
      Report(argument, Cat(word, " is no placeholder; did you mean ", meant, "?"), "unknown-key");
  }
  if (!CommandHas(rule.settings, "{output}") &&
      (rule.importer != kCommandKind || !HasManyOutputs(rule.settings)))
    Report(*node, Cat("the command must be told where to write, with {output}",
                      rule.importer == kCommandKind ? " or {output_dir}" : ""));
  ReadEnvironment(table, rule);
  ReadDeclarations(table, rule);
  std::string& extension =
      rule.settings[kExtensionSetting].texts.emplace_back(Text(table, "extension").value_or(""));
  if (!extension.empty() && !extension.starts_with('.')) extension.insert(0, ".");
  if (extension.size() > 16 || extension.ends_with('.') ||
      extension.find('/') != std::string::npos || !CheckRelativePath("output" + extension).ok())
    Report(*table.get("extension"),
           R"(extension must be a short ending for a file's name, such as ".spv")");
}

void RuleReader::ReadEnvironment(const toml::table& table, Rule& rule) {
  for (const std::string& name : Texts(table, kEnvironmentSetting)) {
    if (!IsName(name))
      Report(*table.get(kEnvironmentSetting),
             Cat("environment lists the names of variables, and ", name, " is none"));
    rule.settings[kEnvironmentSetting].texts.push_back(name);
  }
}

void RuleReader::ReadDeclarations(const toml::table& table, Rule& rule) {
  for (const auto& [key, node] : Table(table, "declare")) {
    const std::string name(key.str());
    const std::string fallback = WriteJson(ToJson("", node));
    const std::string_view type = TypeOfJson(declared_.emplace(name, fallback).first->second);
    if (!IsName(name) || fallback == "null") {
      Report(key,
             "a setting is declared by a name of letters, digits and underscores, with a "
             "default that is a number, a string, true or false, a list or a table");
    } else if (type != TypeOfJson(fallback)) {
      Report(key, Cat("an earlier rule declares ", name, " as ", type, "; rename one of them"));
    }
    rule.settings[Cat(kDeclaredTable, ".", name)] = {0, {fallback}};
  }
  if (table.contains("declare") && !CommandHas(rule.settings, "{settings}"))
    Report(*table.get("declare"), "the command is not given these; add {settings} to it",
           "no-effect");
}

}  // namespace content
