#include "cooker/queries/source_settings.h"

#include <map>

#include "base/json.h"
#include "base/text.h"
#include "cooker/project/glob.h"
#include "cooker/publish/find_by_name.h"
#include "format/texture.h"
#include "index/file_table.h"

namespace content {
namespace {

struct Layer {
  SettingValues values;
  std::string origin;
  std::string place;
};

std::string AsJson(const Setting& row, const SettingValue& value) {
  using Type = Setting::Type;
  if (row.type == Type::kFlag) return value.number != 0 ? "true" : "false";
  if (row.type == Type::kNumber || row.type == Type::kWhole) return Cat(value.number);
  if (row.IsTable() && value.texts.empty()) return "{}";
  if (row.type == Type::kTable) return value.texts[0];
  std::vector<std::string> items;
  for (const std::string& text : value.texts) items.push_back(QuoteJson(text));
  return row.type == Type::kList ? Cat("[", Join(items, ", "), "]") : Join(items, "");
}

// What is wrong in them is reported by the cook.
SettingValues SettingsInFile(const Project& project, const std::string& path,
                             const Declared& declared) {
  const std::string text = DecodeText(ReadDocumentFile(project.Absolute(path)).value_or(""));
  const auto document = JsonDocument::Parse(text);
  SettingValues values;
  for (const JsonValue written : document.ok() ? (*document)->root().Find("settings") : JsonValue())
    project.kinds().settings().Read(written.key(), written, values, declared).IgnoreError();
  return values;
}

// From the bottom up.
std::vector<Layer> LayersOf(const Project& project, const std::string& profile,
                            const std::string& source, const SourceKind& kind) {
  const Config& config = project.config();
  SettingValues of_profile = config.profiles.at(profile).defaults;
  std::erase_if(of_profile, [&](const auto& value) {
    const auto found = config.by_version.find(value.first);
    return found != config.by_version.end() && found->second == value.second;
  });
  std::vector<Layer> layers = {{config.by_version, "version", "the version of content.toml"},
                               {of_profile, "profile", "the profile " + profile}};
  for (const Rule& rule : config.rules) {
    if (MatchesGlobs(rule.match, source.substr(config.sources[kind.folder].path.size() + 1)))
      layers.push_back({rule.settings, "rule", Cat(kConfigFileName, ":", rule.line)});
  }
  const Declared declared = DeclaredIn(kind.settings);
  if (kind.kind->may_hold_guid && !kind.kind->settings.empty())
    layers.push_back({SettingsInFile(project, source, declared), "file", source});
  layers.push_back({SettingsInFile(project, MetaPath(source), declared), "meta", MetaPath(source)});
  return layers;
}

// With no setting, a texture's usage comes from its users or its name.
void ShowGuessedUsage(const RootTable& root, const std::string& source, SettingInUse& usage) {
  const std::optional<AssetRecord> asset = FindAsset(root, source);
  if (!asset || asset->type != AssetType::kTexture || usage.origin != "default") return;
  const absl::StatusOr<Texture> texture = DecodeTexture(root.Descriptor(*asset).value_or(""));
  if (texture.ok())
    usage = {usage.name, QuoteJson(UsageName(texture->usage)), usage.help, "guess",
             "its use or its name"};
}

}  // namespace

absl::StatusOr<SourceSettings> SettingsOf(const Project& project, Database& database,
                                          const Profile& profile, const std::string& name) {
  const KindTable& kinds = project.kinds();
  const std::string source = FindSource(kinds, database, profile.id, name).value_or("");
  const std::optional<SourceKind> kind = project.Classify(source);
  if (!kind || !FileTable(database).Find(source) ||
      !project.config().profiles.contains(profile.name))
    return absl::NotFoundError(Cat("no source or asset ", name));

  std::map<std::string, SettingInUse> found;
  for (const auto& [key, row] : kinds.settings().rows()) {
    if (!row.Is(Setting::kInternal) && kinds.Applies(key, *kind))
      found[key] = {key, AsJson(row, row.fallback), row.help, "default"};
  }
  for (const auto& [key, fallback] : DeclaredIn(kind->settings))
    found[key] = {key, fallback, "Its rule declares it, for its command.", "default"};
  const auto set = [&](std::string key, const SettingValue& value, const Layer& layer) {
    const Setting& row = *kinds.settings().Find(key);
    if (row.name == kOwnTable) key.erase(0, row.name.size() + 1);
    const std::string table = key.substr(0, key.find('.'));
    if (row.name == kOwnTable ? !found.contains(key)
                              : row.Is(Setting::kInternal) || !kinds.Applies(table, *kind))
      return;
    if (layer.origin == "version" && value == row.fallback) return;
    if (table != key) found.erase(table);
    found[key] = {key, row.name == kOwnTable ? Join(value.texts, "") : AsJson(row, value),
                  row.name == kOwnTable ? found[key].help : row.help, layer.origin, layer.place};
  };
  SettingValues wanted;
  for (const Layer& layer : LayersOf(project, profile.name, source, *kind)) {
    for (const auto& [key, value] : layer.values) {
      if (kinds.settings().Find(key) == nullptr) continue;
      set(key, value, layer);
      wanted[key] = value;
    }
  }
  const SettingValues allowed =
      project.config().profiles.at(profile.name).Apply(kinds.settings(), wanted);
  for (const auto& [key, value] : wanted) {
    const SettingValue& taken =
        allowed.contains(key) ? allowed.at(key) : kinds.settings().Find(key)->fallback;
    if (taken != value)
      set(key, taken, {{}, "profile", Cat("the profile ", profile.name, ", which allows no more")});
  }
  if (found.contains("usage"))
    ShowGuessedUsage({database, profile.id, kNewest}, source, found["usage"]);

  SourceSettings settings{source};
  for (auto& [key, setting] : found) settings.settings.push_back(std::move(setting));
  return settings;
}

}  // namespace content
