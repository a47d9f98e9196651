#include "index/from_version_1.h"

#include <array>
#include <charconv>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "base/json.h"
#include "base/text.h"
#include "format/blob.h"
#include "index/setting_values.h"

namespace content {
namespace {

// These have the layouts that version 1 stored, and never change.

using Texts = std::vector<std::string>;

struct OldSettings {
  std::optional<double> scale, alpha_cutoff;
  std::optional<uint8_t> usage, compression, quality, up_axis;
  std::optional<bool> mips, directx_normals, meshlets, quantise, drop_degenerate;
  std::optional<uint32_t> max_size, astc_block, lods;
  std::optional<Texts> skip, skip_nodes;
  std::map<std::string, std::string> materials;
  Texts command;
  std::string extension;

  void Fields(auto& f) {
    f(scale, usage, mips, max_size, directx_normals, compression, quality, astc_block, alpha_cutoff,
      lods, meshlets, quantise, up_axis, drop_degenerate, skip, skip_nodes, materials, command,
      extension);
  }
};

struct OldRule {
  Texts match;
  std::string importer;
  OldSettings settings;

  void Fields(auto& f) { f(match, importer, settings); }
};

struct OldProfile {
  uint8_t textures = 0;
  OldSettings settings;

  void Fields(auto& f) { f(textures, settings); }
};

struct OldBudget {
  Texts match, profiles;
  double total_mb = 0, each_mb = 0;

  void Fields(auto& f) { f(match, profiles, total_mb, each_mb); }
};

struct OldConfig {
  std::vector<std::array<std::string, 2>> sources;
  Texts exclude, mounts, listen, servers;
  std::vector<OldRule> rules;
  std::map<std::string, OldProfile> profiles;
  std::vector<OldBudget> budgets;
  std::map<std::string, uint8_t> severities;
  double job_seconds = 0;
  uint64_t job_memory_mb = 0, cache_mb = 0;
  uint32_t threads = 0;
  std::string http, certificate;

  void Fields(auto& f) {
    f(sources, exclude, rules, mounts, profiles, budgets, severities, job_seconds, job_memory_mb,
      threads, cache_mb, listen, http, servers, certificate);
  }
};

template <class T>
struct Keyed {
  int64_t id = 0;
  T value;

  void Fields(auto& f) { f(id, value); }
};

template <class T>
T Decode(Database& database, std::string_view bytes) {
  std::optional<T> value = Deserialize<T>(bytes);
  if (!value) database.FailAsDamaged("a value of schema version 1 cannot be decoded");
  return std::move(value).value_or(T{});
}

std::string WordAt(const Texts& words, size_t index) {
  return index < words.size() ? words[index] : "";
}

std::string Toml(const std::string& text) {
  return absl::StrReplaceAll(QuoteJson(text), {{"\x7F", "\\u007f"}});
}
std::string Toml(bool flag) { return flag ? "true" : "false"; }
std::string Toml(double number) {
  char digits[32];
  return {digits, std::to_chars(digits, digits + sizeof digits, number).ptr};
}
std::string Toml(Texts texts) {
  for (std::string& text : texts) text = Toml(text);
  return Cat("[", Join(texts, ", "), "]");
}

// Calls `visit` with the name and the value of each that is set, but for materials and the command.
void ForEachSetting(const OldSettings& old, const auto& visit) {
  const auto plain = [&](const char* name, const auto& value) {
    if (value) visit(name, *value);
  };
  const auto number = [&](const char* name, const std::optional<uint32_t>& value) {
    if (value) visit(name, static_cast<double>(*value));
  };
  const auto word = [&](const char* name, const std::optional<uint8_t>& value, const Texts& words) {
    if (value) visit(name, WordAt(words, *value));
  };
  plain("scale", old.scale);
  plain("alpha_cutoff", old.alpha_cutoff);
  plain("mips", old.mips);
  plain("directx_normals", old.directx_normals);
  plain("meshlets", old.meshlets);
  plain("quantise", old.quantise);
  plain("drop_degenerate", old.drop_degenerate);
  plain("skip", old.skip);
  plain("skip_nodes", old.skip_nodes);
  number("max_size", old.max_size);
  number("astc_block", old.astc_block);
  number("lods", old.lods);
  word("usage", old.usage, {"color", "normal", "linear"});
  word("compression", old.compression, {"none", "auto", "bc1", "bc3", "bc7"});
  word("quality", old.quality, {"normal", "fast"});
  word("up_axis", old.up_axis, {"auto", "y", "z", "x"});
}

SettingValue ValueOf(double number) { return {number}; }
SettingValue ValueOf(const std::string& text) { return {0, {text}}; }
SettingValue ValueOf(const Texts& texts) { return {0, texts}; }

SettingValues ValuesOf(const OldSettings& old) {
  SettingValues values;
  ForEachSetting(old, [&](const char* name, const auto& value) { values[name] = ValueOf(value); });
  for (const auto& [name, reference] : old.materials)
    values["materials." + name] = ValueOf(reference);
  if (!old.command.empty())
    values.insert({{"command", ValueOf(old.command)}, {"extension", ValueOf(old.extension)}});
  return values;
}

bool SetsAllOf(const OldSettings& settings, const OldSettings& other) {
  SettingValues values = ValuesOf(settings);
  const size_t count = values.size();
  values.merge(ValuesOf(other));
  return values.size() == count;
}

std::string TomlOf(const OldSettings& old) {
  std::string lines;
  ForEachSetting(old, [&](const char* name, const auto& value) {
    lines += Cat("settings.", name, " = ", Toml(value), "\n");
  });
  for (const auto& [name, reference] : old.materials)
    lines += Cat("settings.materials.", Toml(name), " = ", Toml(reference), "\n");
  if (!old.command.empty())
    lines += Cat("command = ", Toml(old.command), "\nextension = ", Toml(old.extension), "\n");
  return lines;
}

std::string TomlOf(const OldConfig& old) {
  std::string text = Cat("version = 1\nexclude = ", Toml(old.exclude), "\n");
  for (const auto& [mount, path] : old.sources)
    text += Cat("[[source]]\nmount = ", Toml(mount), "\npath = ", Toml(path), "\n");
  for (const std::string& path : old.mounts) text += Cat("[[mount]]\npath = ", Toml(path), "\n");
  for (const OldRule& rule : old.rules)
    text += Cat("[[rule]]\nmatch = ", Toml(rule.match), "\nimporter = ", Toml(rule.importer), "\n",
                TomlOf(rule.settings));
  for (const auto& [name, profile] : old.profiles) {
    // What a profile inherited is among its settings, so a base that has no others will do.
    std::string base = name;
    for (const char* built_in : {"raw", "mobile", "desktop"}) {
      if (name != "raw" && name != "mobile" && name != "desktop" &&
          old.profiles.contains(built_in) &&
          SetsAllOf(profile.settings, old.profiles.at(built_in).settings))
        base = built_in;
    }
    text += Cat("[profile.", name, "]\ninherits = ", Toml(base),
                "\ntextures = ", Toml(WordAt({"raw", "bc", "", "", "", "astc"}, profile.textures)),
                "\n", TomlOf(profile.settings));
  }
  for (const OldBudget& budget : old.budgets) {
    text += Cat("[[budget]]\nmatch = ", Toml(budget.match), "\nprofile = ", Toml(budget.profiles),
                "\n");
    if (budget.total_mb > 0) text += Cat("total_mb = ", Toml(budget.total_mb), "\n");
    if (budget.each_mb > 0) text += Cat("each_mb = ", Toml(budget.each_mb), "\n");
  }
  text += "[severity]\n";
  for (const auto& [code, severity] : old.severities)
    text += Cat(Toml(code), " = ", Toml(WordAt({"note", "warning", "error"}, severity)), "\n");
  return Cat(text, "[limits]\njob_seconds = ", Toml(old.job_seconds),
             "\njob_memory_mb = ", old.job_memory_mb, "\n[cache]\nsize_mb = ", old.cache_mb,
             "\n[server]\nlisten = ", Toml(old.listen), "\nhttp = ", Toml(old.http),
             "\n[team]\nservers = ", Toml(old.servers), "\ncertificate = ", Toml(old.certificate),
             "\n");
}

void MigrateProperties(Database& database) {
  if (const auto config =
          database.One<std::string>("SELECT value FROM properties WHERE name = 'config'"))
    database.Run("UPDATE properties SET value = ? WHERE name = 'config'",
                 SqlBlob{TomlOf(Decode<OldConfig>(database, *config))});
  database.Execute(R"sql(
    DELETE FROM properties WHERE name LIKE 'profile %';
    INSERT INTO properties VALUES ('relink', 'yes');
    INSERT INTO properties VALUES ('settings', 'alpha_cutoff astc_block compression ' ||
      'directx_normals drop_degenerate lods materials max_size meshlets mips quality quantise ' ||
      'scale skip skip_nodes up_axis usage');
  )sql");
}

void MigrateSettings(Database& database) {
  for (const auto& [id, bytes] : database.All<Keyed<std::vector<char>>>(
           "SELECT rowid, settings FROM sources WHERE settings IS NOT NULL")) {
    database.Run(
        "UPDATE sources SET settings = ? WHERE rowid = ?",
        bytes.empty() ? SettingValues() : ValuesOf(Decode<OldSettings>(database, AsBytes(bytes))),
        id);
  }
}

void MigrateMeshMaterials(Database& database) {
  using Row = Keyed<std::map<AssetKey, std::vector<AssetHandle>>>;
  database.Each<Row>(
      [&](const Row& link) {
        for (const auto& [mesh, materials] : link.value)
          database.Run(
              "UPDATE assets INDEXED BY assets_by_key SET exports = ?1 WHERE key = ?2 AND "
              "(profile, source) = (SELECT profile, source FROM links WHERE id = ?3)",
              SqlBlob{Serialize(materials)}, mesh, link.id);
      },
      "SELECT id, mesh_materials FROM links");
}

}  // namespace

void MigrateFromVersion1(Database& database) {
  database.Execute("ALTER TABLE assets ADD COLUMN exports BLOB");
  MigrateProperties(database);
  MigrateSettings(database);
  MigrateMeshMaterials(database);
  database.Execute(R"sql(
    ALTER TABLE links DROP COLUMN mesh_materials;
    ALTER TABLE links RENAME COLUMN textures TO exports;
    UPDATE links SET exports = NULL WHERE exports = x'00000000';
    ALTER TABLE resources DROP COLUMN apart;
    DROP INDEX sources_unsettled;
    DROP INDEX sources_owed;
    ALTER TABLE sources RENAME COLUMN unsettled TO changed;
    ALTER TABLE sources RENAME COLUMN meta_owed TO meta_unwritten;
    CREATE INDEX sources_changed ON sources (path) WHERE changed != '';
    CREATE INDEX sources_unwritten ON sources (meta_error) WHERE meta_unwritten;
    ALTER TABLE sources ADD COLUMN gone_parts BLOB;
    ALTER TABLE sources ADD COLUMN gone_nodes BLOB;
    ALTER TABLE sources ADD COLUMN earlier_names BLOB;
    ALTER TABLE sources ADD COLUMN meta_wait INT;
    ALTER TABLE sources ADD COLUMN meta_settings TEXT;
    ALTER TABLE sources ADD COLUMN has_new_guids INT;
    ALTER TABLE sources ADD COLUMN arrived_at INT;
    ALTER TABLE sources ADD COLUMN just_left INT;
    ALTER TABLE sources ADD COLUMN is_set_aside INT;
    ALTER TABLE sources ADD COLUMN set_aside BLOB;
    CREATE INDEX sources_adopting ON sources (path) WHERE meta_from != '';
    CREATE INDEX sources_arrived ON sources (hash) WHERE arrived_at > 0;
    CREATE INDEX sources_just_left ON sources (path) WHERE just_left;
    CREATE INDEX sources_set_aside ON sources (path) WHERE is_set_aside;
    ALTER TABLE files ADD COLUMN ignored INT;
    CREATE INDEX files_ignored ON files (path) WHERE ignored = 1;
    DROP INDEX mentions_by_topic;
    ALTER TABLE mentions RENAME TO topics;
    CREATE INDEX topics_by_hash ON topics (topic);
  )sql");
}

}  // namespace content
