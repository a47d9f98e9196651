// Prints settings.schema.json, from the rows of every kind.

#include <iostream>
#include <nlohmann/json.hpp>

#include "cooker/kinds/all_kinds.h"

namespace content {
namespace {

using Schema = nlohmann::ordered_json;

Schema WholeNumbers(const Setting& row) {
  const auto low = static_cast<uint32_t>(row.low);
  const auto high = static_cast<uint32_t>(row.high);
  if (row.step == 1) return {{"type", "integer"}, {"minimum", low}, {"maximum", high}};
  Schema steps = Schema::array();
  for (uint32_t number = low; number <= high; number += row.step) steps.push_back(number);
  return {{"enum", steps}};
}

Schema ValuesOf(const Setting& row) {
  Schema text = row.words.empty() ? Schema{{"type", "string"}} : Schema{{"enum", row.words}};
  switch (row.type) {
    case Setting::Type::kFlag:
      return {{"type", "boolean"}};
    case Setting::Type::kNumber:
      return {{"type", "number"}, {"minimum", row.low}, {"maximum", row.high}};
    case Setting::Type::kWhole:
      return WholeNumbers(row);
    case Setting::Type::kWord:
      return text;
    case Setting::Type::kList:
      return {{"anyOf", Schema::array({text, Schema{{"type", "array"}, {"items", text}}})}};
    case Setting::Type::kReference:
      return {
          {"anyOf", Schema::array({Schema{{"$ref", "values.schema.json#/definitions/reference"}},
                                   Schema{{"const", ""}}})}};
    case Setting::Type::kTable:
      return {{"type", "object"}, {"additionalProperties", Schema::parse(row.schema)}};
    case Setting::Type::kReferences:
      break;
  }
  return {{"type", "object"},
          {"additionalProperties", {{"$ref", "values.schema.json#/definitions/reference"}}}};
}

Schema SettingsSchema(const SettingTable& table) {
  Schema properties;
  for (const std::string& name : table.NamesForPeople()) {
    properties[name] = {{"description", table.Find(name)->help}};
    properties[name].update(ValuesOf(*table.Find(name)));
  }
  return {{"$schema", "http://json-schema.org/draft-07/schema#"},
          {"$comment", "Made by: bazel run //schemas:settings_schema"},
          {"title", "A source's settings"},
          {"type", "object"},
          {"properties", properties},
          {"additionalProperties", false}};
}

}  // namespace
}  // namespace content

// NOLINTNEXTLINE(bugprone-exception-escape): it would be a mistake in a row, which a test reports.
int main() { std::cout << content::SettingsSchema(content::AllKinds().settings()).dump(2) << '\n'; }
