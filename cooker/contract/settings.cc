#include "cooker/contract/settings.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "base/text.h"
#include "format/identifiers.h"

namespace content {
namespace {

using Type = Setting::Type;

constexpr size_t kLongestList = 100'000;

// 1e9, where the library writes 1e+09.
std::string Plain(double number) {
  return absl::StrReplaceAll(Cat(number), {{"e+0", "e"}, {"e-0", "e-"}});
}

std::string Steps(const Setting& row) {
  std::vector<std::string> numbers;
  for (auto number = static_cast<uint32_t>(row.low); number < row.high; number += row.step)
    numbers.push_back(Cat(number));
  return Cat(Join(numbers, ", "), " or ", row.high);
}

std::string Wanted(const Setting& row) {
  const std::string range = Cat(" from ", Plain(row.low), " to ", Plain(row.high));
  switch (row.type) {
    case Type::kFlag:
      return "true or false";
    case Type::kNumber:
      return "a number" + range;
    case Type::kWhole:
      return row.step > 1 ? Steps(row) : "a whole number" + range;
    case Type::kWord:
      return Cat("one of \"", Join(row.words, "\", \""), "\"");
    case Type::kList:
      return row.words.empty() ? "a list of strings" : "a list of some of " + Join(row.words, ", ");
    case Type::kReference:
      return "a GUID or a virtual path, such as \"/Content/Hero.model\"";
    case Type::kTable:
      return "a table, by names or globs";
    case Type::kReferences:
      break;
  }
  return Cat("a table from names of ", row.name, " to GUIDs or virtual paths");
}

absl::Status Refusal(const Setting& row, std::string_view hint = "") {
  return absl::InvalidArgumentError(Cat("the setting ", row.name, " must be ", Wanted(row), hint));
}

absl::Status CheckValue(const Setting& row, const SettingValue& value) {
  for (const std::string& text : value.texts) {
    if (!row.words.empty() && std::count(row.words.begin(), row.words.end(), text) == 0)
      return Refusal(row, row.type == Type::kList ? DidYouMean(text, row.words) : "");
  }
  const bool is_within = value.number >= row.low && value.number <= row.high;
  bool fits = true;
  switch (row.type) {
    case Type::kNumber:
      fits = is_within;
      break;
    case Type::kWhole:
      fits = is_within && std::fmod(value.number - row.low, row.step) == 0;
      break;
    case Type::kWord:
      fits = value.texts.size() == 1;
      break;
    case Type::kReferences:
    case Type::kReference:
      fits = value.texts.size() == 1 && (value.texts[0].starts_with('/') ||
                                         Guid::Parse(value.texts[0]) || value == row.fallback);
      break;
    case Type::kTable: {
      const std::string json = Join(value.texts, "");
      const auto document = JsonDocument::Parse(json);
      return document.ok() ? row.check((*document)->root()) : Refusal(row);
    }
    case Type::kFlag:
    case Type::kList:
      break;
  }
  return fits ? absl::OkStatus() : Refusal(row);
}

std::string Compact(JsonValue value) {
  const bool is_object = value.Is(Json::Kind::kObject);
  if (!is_object && !value.Is(Json::Kind::kArray)) return value.WriteScalar();
  std::vector<std::string> items;
  for (const JsonValue item : value)
    items.push_back(Cat(is_object ? QuoteJson(item.key()) + ":" : "", Compact(item)));
  return Cat(is_object ? "{" : "[", Join(items, ","), is_object ? "}" : "]");
}

// One string stands for a list of one.
std::optional<SettingValue> ReadList(JsonValue written) {
  if (written.Is(Json::Kind::kString)) return SettingValue{0, {written.string()}};
  if (!written.Is(Json::Kind::kArray)) return std::nullopt;
  SettingValue list;
  for (const JsonValue item : written) {
    if (!item.Is(Json::Kind::kString)) return std::nullopt;
    list.texts.push_back(item.string());
  }
  return list;
}

// Nothing if it is of the wrong type.
std::optional<SettingValue> ReadValue(Type type, JsonValue written) {
  const auto when = [&](Json::Kind kind, SettingValue value) {
    return written.Is(kind) ? std::optional(std::move(value)) : std::nullopt;
  };
  const std::string word = AsciiLower(written.string());
  switch (type) {
    case Type::kFlag:
      return when(Json::Kind::kBool, {written.boolean() ? 1.0 : 0.0});
    case Type::kNumber:
    case Type::kWhole:
      return when(Json::Kind::kNumber, {written.number()});
    case Type::kWord:
      return when(Json::Kind::kString, {0, {word == "colour" ? "color" : word}});
    case Type::kReferences:
    case Type::kReference:
      return when(Json::Kind::kString, {0, {written.string()}});
    case Type::kTable:
      return SettingValue{0, {Compact(written)}};
    case Type::kList:
      break;
  }
  return ReadList(written);
}

absl::Status ReadInto(const Setting& row, JsonValue written, const std::string& name,
                      SettingValues& values) {
  std::optional<SettingValue> value = ReadValue(row.type, written);
  if (!value) return Refusal(row);
  if (const absl::Status status = CheckValue(row, *value); !status.ok())
    return row.type != Type::kTable ? status
                                    : absl::InvalidArgumentError(
                                          Cat("in the setting ", row.name, ", for ", written.key(),
                                              ": ", std::string(status.message())));
  values[name] = *std::move(value);
  return absl::OkStatus();
}

absl::Status ReadRow(const Setting& row, JsonValue written, SettingValues& values) {
  if (written.CountItems() > kLongestList)
    return Refusal(row, Cat(", with at most ", kLongestList, " entries"));
  if (!row.IsTable()) return ReadInto(row, written, row.name, values);
  if (!written.Is(Json::Kind::kObject)) return Refusal(row);
  for (const JsonValue entry : written)
    RETURN_IF_ERROR(ReadInto(row, entry, Cat(row.name, ".", ToNfc(entry.key())), values));
  return absl::OkStatus();
}

}  // namespace

Declared DeclaredIn(const SettingValues& values) {
  const std::string prefix = Cat(kDeclaredTable, ".");
  Declared declared;
  for (auto entry = values.lower_bound(prefix);
       entry != values.end() && entry->first.starts_with(prefix); ++entry)
    declared[entry->first.substr(prefix.size())] = Join(entry->second.texts, "");
  return declared;
}

std::string_view TypeOfJson(std::string_view compact) {
  if (compact.starts_with('{')) return "a table";
  if (compact.starts_with('[')) return "a list";
  if (compact.starts_with('"')) return "a string";
  if (compact == "null") return compact;
  return compact == "true" || compact == "false" ? "true or false" : "a number";
}

Setting Setting::Flag(std::string name, bool fallback, std::string help) {
  return {std::move(name), Type::kFlag, {fallback ? 1.0 : 0.0}, std::move(help)};
}

Setting Setting::Number(std::string name, double fallback, double low, double high,
                        std::string help) {
  return {std::move(name), Type::kNumber, {fallback}, std::move(help), {}, low, high};
}

Setting Setting::Whole(std::string name, uint32_t fallback, uint32_t low, uint32_t high,
                       std::string help) {
  Setting row = Number(std::move(name), fallback, low, high, std::move(help));
  row.type = Type::kWhole;
  return row;
}

Setting Setting::Word(std::string name, std::string fallback, std::vector<std::string> words,
                      std::string help) {
  return {
      std::move(name), Type::kWord, {0, {std::move(fallback)}}, std::move(help), std::move(words)};
}

Setting Setting::List(std::string name, std::vector<std::string> words, std::string help) {
  return {std::move(name), Type::kList, {}, std::move(help), std::move(words)};
}

Setting Setting::References(std::string name, std::string help) {
  return Setting{std::move(name), Type::kReferences, {}, std::move(help)}.With(kOnlyForLink);
}

Setting Setting::Reference(std::string name, std::string help) {
  return Setting{std::move(name), Type::kReference, {0, {""}}, std::move(help)}.With(kOnlyForLink);
}

Setting Setting::Table(std::string name, absl::Status (*check)(JsonValue entry), std::string schema,
                       std::string help) {
  return {.name = std::move(name),
          .type = Type::kTable,
          .help = std::move(help),
          .check = check,
          .schema = std::move(schema)};
}

Setting Setting::With(int more) && {
  traits |= more;
  return std::move(*this);
}

Setting Setting::InStepsOf(uint32_t size) && {
  step = size;
  return std::move(*this);
}

const Setting* SettingTable::Find(std::string_view name) const {
  const auto found = rows_.find(name.substr(0, name.find('.')));
  return found == rows_.end() ? nullptr : &found->second;
}

bool SettingTable::IsForPeople(const std::string& name) const {
  return rows_.contains(name) && !rows_.at(name).Is(Setting::kInternal);
}

std::vector<std::string> SettingTable::NamesForPeople() const {
  std::vector<std::string> names;
  for (const auto& [name, row] : rows_) {
    if (!row.Is(Setting::kInternal)) names.push_back(name);
  }
  return names;
}

absl::Status SettingTable::Read(const std::string& name, JsonValue written, SettingValues& values,
                                const Declared& declared) const {
  const auto own = declared.find(name);
  if (own == declared.end()) {
    if (IsForPeople(name)) return ReadRow(*Find(name), written, values);
    std::vector<std::string> names = NamesForPeople();
    for (const auto& [known, fallback] : declared) names.push_back(known);
    return absl::NotFoundError(Cat("unknown setting ", name, DidYouMean(name, names)));
  }
  const bool is_built_in = IsForPeople(name) && ReadRow(*Find(name), written, values).ok();
  std::string json = Compact(written);
  const bool fits = TypeOfJson(json) == TypeOfJson(own->second);
  if (fits) values[Cat(kOwnTable, ".", name)] = {0, {std::move(json)}};
  return fits || is_built_in
             ? absl::OkStatus()
             : absl::InvalidArgumentError(Cat("the setting ", name, " must be ",
                                              TypeOfJson(own->second), ", as its rule declares"));
}

absl::Status SettingTable::Check(const SettingValues& values) const {
  for (const auto& [name, value] : values) {
    if (const Setting* row = Find(name)) RETURN_IF_ERROR(CheckValue(*row, value));
  }
  return absl::OkStatus();
}

SettingValues SettingTable::WithTrait(Setting::Trait trait, SettingValues values) const {
  std::erase_if(values, [&](const auto& value) {
    const Setting* row = Find(value.first);
    return row == nullptr || !row->Is(trait);
  });
  return values;
}

std::vector<std::string> EntriesOf(const Setting& row, const SettingValues& values) {
  if (const auto list = values.find(row.name); list != values.end()) return list->second.texts;
  std::vector<std::string> entries;
  const std::string prefix = row.name + ".";
  for (auto entry = values.lower_bound(prefix);
       entry != values.end() && entry->first.starts_with(prefix); ++entry)
    entries.push_back(entry->first.substr(prefix.size()));
  return entries;
}

void Override(SettingValues& values, const SettingValues& later) {
  for (const auto& [name, value] : later) values[name] = value;
}

const SettingValue& Settings::Get(const std::string& name) const {
  const Setting* row = table_->Find(name);
  CHECK(row != nullptr);
  const auto found = values_.find(name);
  return found == values_.end() ? row->fallback : found->second;
}

size_t Settings::PositionOfWord(const std::string& name) const {
  const std::string& word = Word(name);
  const std::vector<std::string>& words = table_->Find(name)->words;
  const auto found = std::find(words.begin(), words.end(), word);
  CHECK(found != words.end());
  return found - words.begin();
}

std::map<std::string, std::string> Settings::Entries(const std::string& name) const {
  const std::string prefix = name + ".";
  std::map<std::string, std::string> entries;
  for (auto entry = values_.lower_bound(prefix);
       entry != values_.end() && entry->first.starts_with(prefix); ++entry)
    entries[entry->first.substr(prefix.size())] = entry->second.texts.at(0);
  return entries;
}

SettingValues Settings::ForJob(const std::vector<Setting>& rows) const {
  SettingValues own;
  for (const Setting& row : rows) {
    if (row.Is(Setting::kOnlyForLink)) continue;
    const auto found = values_.find(row.name);
    if (found != values_.end() && found->second != row.fallback) own.insert(*found);
    if (row.type != Type::kTable) continue;
    for (const auto& [name, json] : Entries(row.name)) own[Cat(row.name, ".", name)] = {0, {json}};
  }
  return own;
}

}  // namespace content
