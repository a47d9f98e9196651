#include "cooker/project/toml_reader.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "cooker/project/config.h"

namespace content {

void TomlReader::ReportAt(toml::source_position position, const std::string& message,
                          const std::string& code) {
  const Severity severity = code == "no-effect"     ? Severity::kNote
                            : code == "unknown-key" ? Severity::kWarning
                                                    : Severity::kError;
  diagnostics_.push_back(
      {severity, code, kConfigFileName, message, position.line, position.column});
}

void TomlReader::CheckKeys(const toml::table& table, const std::vector<std::string>& known) {
  for (const auto& [key, value] : table) {
    if (std::count(known.begin(), known.end(), key.str()) > 0) continue;
    std::string hint = DidYouMean(key.str(), known);
    const std::string setting = NearestMatch(key.str(), kinds_.settings().NamesForPeople());
    if (setting == key.str() || (hint.empty() && !setting.empty() &&
                                 std::count(known.begin(), known.end(), "settings") > 0))
      hint = Cat("; ", setting, " is a setting, so give a rule or a profile settings = { ", setting,
                 " = ... }");
    Report(key, Cat("unknown key ", key.str(), hint), "unknown-key");
  }
}

std::optional<double> TomlReader::Number(const toml::table& table, std::string_view key, double low,
                                         double high) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return std::nullopt;
  if (const auto number = node->value<double>();
      node->is_number() && number >= low && number <= high)
    return number;
  Report(*node, Cat(key, " must be a number from ", low, " to ", high));
  return std::nullopt;
}

uint64_t TomlReader::Megabytes(const toml::table& table, std::string_view key, double low,
                               uint64_t fallback) {
  return static_cast<uint64_t>(Number(table, key, low, 1e9).value_or(fallback));
}

std::optional<std::string> TomlReader::Text(const toml::table& table, std::string_view key) {
  const toml::node* node = table.get(key);
  if (node != nullptr && !node->is_string()) Report(*node, Cat(key, " must be a string"));
  return table[key].value<std::string>();
}

std::optional<bool> TomlReader::Flag(const toml::table& table, std::string_view key) {
  const toml::node* node = table.get(key);
  if (node != nullptr && !node->is_boolean()) Report(*node, Cat(key, " must be true or false"));
  return table[key].value_exact<bool>();
}

std::string TomlReader::Folder(const toml::table& table, std::string_view key,
                               const std::string& fallback) {
  std::string path = Text(table, key).value_or(fallback);
  std::replace(path.begin(), path.end(), '\\', '/');
  return NormalizePath(path);
}

std::vector<std::string> TomlReader::Texts(const toml::table& table, std::string_view key) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return {};
  if (node->is_string()) return {ToNfc(node->as_string()->get())};
  std::vector<std::string> texts;
  if (const toml::array* array = node->as_array();
      array != nullptr && (array->empty() || array->is_homogeneous(toml::node_type::string))) {
    for (const toml::node& item : *array) texts.push_back(ToNfc(item.as_string()->get()));
  } else {
    Report(*node, Cat(key, " must be a list of strings"));
  }
  return texts;
}

const toml::table& TomlReader::Table(const toml::table& parent, std::string_view key) {
  const toml::node* node = parent.get(key);
  if (node != nullptr && node->is_table()) return *node->as_table();
  if (node != nullptr) Report(*node, Cat(key, " must be a table"));
  return empty_;
}

std::vector<const toml::table*> TomlReader::Tables(const toml::table& parent,
                                                   std::string_view key) {
  std::vector<const toml::table*> tables;
  const toml::node* node = parent.get(key);
  if (node != nullptr && node->is_array_of_tables()) {
    for (const toml::node& item : *node->as_array()) tables.push_back(item.as_table());
  } else if (node != nullptr && !(node->is_array() && node->as_array()->empty())) {
    Report(*node, Cat("write each ", key, " under a heading [[", key, "]]"));
  }
  return tables;
}

}  // namespace content
