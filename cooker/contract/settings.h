// A setting is one row in its kind's table. Reading it from a meta or from content.toml, layering,
// the job's key and the JSON Schema all come from that row.

#ifndef CONTENT_COOKER_CONTRACT_SETTINGS_H_
#define CONTENT_COOKER_CONTRACT_SETTINGS_H_

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "base/json_document.h"
#include "index/setting_values.h"

namespace content {

struct Setting {
  enum class Type : uint8_t {
    kFlag,
    kNumber,
    kWhole,
    kWord,
    kList,
    kReferences,
    kReference,
    kTable
  };

  static Setting Flag(std::string name, bool fallback, std::string help);
  static Setting Number(std::string name, double fallback, double low, double high,
                        std::string help);
  static Setting Whole(std::string name, uint32_t fallback, uint32_t low, uint32_t high,
                       std::string help);
  static Setting Word(std::string name, std::string fallback, std::vector<std::string> words,
                      std::string help);
  // Of some of `words`, or with none of any strings. It is empty by default.
  static Setting List(std::string name, std::vector<std::string> words, std::string help);
  // A table from names to GUIDs or virtual paths. Layers merge it by name, `mv` keeps it true, and
  // it is in no job's key.
  static Setting References(std::string name, std::string help);

  // One GUID or virtual path, or "" for none. `mv` keeps it true, and it is in no job's key.
  static Setting Reference(std::string name, std::string help);
  // From names to any JSON that `check` accepts, and that `schema` describes. Layers merge it by
  // name.
  static Setting Table(std::string name, absl::Status (*check)(JsonValue entry), std::string schema,
                       std::string help);

  enum Trait : uint8_t {
    kOnlyForLink = 1,       // It is in no job's key.
    kInternal = 2,          // Code sets it, and people cannot.
    kCappedByProfile = 4,   // A rule or a meta cannot raise it past what the profile has.
    kLossy = 8,             // A profile that takes no lossy step keeps the default.
    kSeenByOthers = 16,     // Other sources' links can read it.
    kNotWhenEmbedded = 32,  // A kind that embeds its kind decides it.
    kNamesThings = 64,  // Each entry names something in a source, and links say which they found.
  };
  Setting With(int more) &&;
  Setting InStepsOf(uint32_t size) &&;
  bool Is(Trait trait) const { return (traits & trait) != 0; }

  bool IsTable() const { return type == Type::kReferences || type == Type::kTable; }
  bool Refers() const { return type == Type::kReferences || type == Type::kReference; }

  std::string name;
  Type type = Type::kFlag;
  SettingValue fallback;
  std::string help;
  std::vector<std::string> words;
  double low = 0;
  double high = 0;
  uint32_t step = 1;
  int traits = 0;
  absl::Status (*check)(JsonValue entry) = nullptr;
  std::string schema;
};

// A rule may declare settings for its command. Their defaults, and the values that people give
// them, are entries of these two tables, as JSON. So a later built-in setting may have the same
// name.
inline constexpr char kDeclaredTable[] = "declared";
inline constexpr char kOwnTable[] = "own";
// Their defaults, by name.
using Declared = std::map<std::string, std::string>;
Declared DeclaredIn(const SettingValues& values);
// Such as "a number".
std::string_view TypeOfJson(std::string_view compact);

// The rows of every kind. One rule can serve sources of several kinds, so they share their names.
class SettingTable {
 public:
  // Kinds that have a row of one name must mean the same by it.
  void Add(const Setting& row) { rows_.emplace(row.name, row); }

  const std::map<std::string, Setting, std::less<>>& rows() const { return rows_; }
  // The row of a value's name, or null.
  const Setting* Find(std::string_view name) const;
  // Whether it is the name of a row that people can set.
  bool IsForPeople(const std::string& name) const;
  std::vector<std::string> NamesForPeople() const;

  // Sets `name` to what a person wrote. NotFound for an unknown name, InvalidArgument for a bad
  // value. A name that is both declared and built in is set as each that takes the value.
  absl::Status Read(const std::string& name, JsonValue written, SettingValues& values,
                    const Declared& declared = {}) const;
  // For values that come from a catalog or over a network. Those that have no row are passed over.
  absl::Status Check(const SettingValues& values) const;

  SettingValues WithTrait(Setting::Trait trait, SettingValues values) const;

 private:
  std::map<std::string, Setting, std::less<>> rows_;
};

// The entries that `values` has for a row of a list or of references.
std::vector<std::string> EntriesOf(const Setting& row, const SettingValues& values);

// `later` replaces whatever it sets.
void Override(SettingValues& values, const SettingValues& later);

// Checked values, with the rows' defaults for the rest. Asking for a name that has no row is a
// mistake of ours.
class Settings {
 public:
  Settings(const SettingTable& table, SettingValues values)
      : table_(&table), values_(std::move(values)) {}

  const SettingValues& values() const { return values_; }
  bool Has(const std::string& name) const { return values_.contains(name); }

  bool Flag(const std::string& name) const { return Number(name) != 0; }
  double Number(const std::string& name) const { return Get(name).number; }
  const std::string& Word(const std::string& name) const { return Get(name).texts.at(0); }
  const std::vector<std::string>& List(const std::string& name) const { return Get(name).texts; }
  // Those of a table: references, or JSON.
  std::map<std::string, std::string> Entries(const std::string& name) const;
  // For an enumeration that is in the order of the row's words.
  template <class Enum>
  Enum Choice(const std::string& name) const {
    return static_cast<Enum>(PositionOfWord(name));
  }

  void Set(const std::string& name, SettingValue value) { values_[name] = std::move(value); }
  void Reset(const std::string& name) { values_.erase(name); }

  // What a job of a kind with these rows gets: those of its own that are not at their defaults. So
  // neither another kind's setting nor a new one changes a job's key.
  SettingValues ForJob(const std::vector<Setting>& rows) const;

 private:
  const SettingValue& Get(const std::string& name) const;
  size_t PositionOfWord(const std::string& name) const;

  const SettingTable* table_;
  SettingValues values_;
};

}  // namespace content

#endif  // CONTENT_COOKER_CONTRACT_SETTINGS_H_
