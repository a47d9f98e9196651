#include "cooker/schedule/configuration.h"

#include "base/log.h"
#include "base/text.h"
#include "cooker/identity/changed_sources.h"
#include "cooker/project/commands.h"

namespace content {
namespace {

constexpr char kConfigProperty[] = "config";
constexpr char kToolsProperty[] = "tools";
constexpr char kSettingsProperty[] = "settings";
constexpr char kCommandsProperty[] = "commands";
constexpr char kMountsProperty[] = "mounts";
constexpr char kBaseProperty[] = "base";

// Change this whenever link would make other assets from the same results.
constexpr int kLinkVersion = 1;

// Returns whether the catalog had another value.
bool Replace(Catalog& catalog, std::string_view property, const std::string& value) {
  if (catalog.Property(property) == value) return false;
  catalog.SetProperty(property, value);
  return true;
}

std::string ProfileProperty(const Profile& profile) { return "profile " + profile.name; }

std::string DescribeProfile(const Project& project, const Profile& profile) {
  const auto& profiles = project.config().profiles;
  return profiles.contains(profile.name) ? Serialize(profiles.at(profile.name)) : "none";
}

// Before there has been one that was right, nothing is a source.
Config StoredConfig(Catalog& catalog, const KindTable& kinds) {
  const std::string text = catalog.Property(kConfigProperty);
  Diagnostics reported_then;
  return (text.empty() ? std::nullopt : ParseConfig(text, kinds, reported_then))
      .value_or(Config{.sources = {}});
}

void NoteNewTools(const Project& project, Catalog& catalog, bool read_only) {
  std::string tools = Cat(kLinkVersion);
  for (const Kind& kind : project.kinds().all()) tools += Cat(";", kind.name, " ", kind.version);
  bool has_new_tools = Replace(catalog, kToolsProperty, tools);
  if (!read_only) has_new_tools |= Replace(catalog, kRelinkProperty, "");
  // A meta may hold a key that only now is a setting.
  if (!Replace(catalog, kSettingsProperty,
               Join(project.kinds().settings().NamesForPeople(), " ")) &&
      !has_new_tools)
    return;
  // Files that were of no known kind may be sources now.
  for (const std::string& path : FileTable(catalog.database()).RegularFiles()) {
    if (project.Classify(path))
      SourceTable(catalog.database()).MarkChanged(path, "contentd was upgraded");
  }
  NoteIgnoredFiles(project, catalog.database());
}

std::shared_ptr<const Mounts> MountsOf(const Project& project,
                                       const std::shared_ptr<const Mounts>& earlier) {
  std::vector<std::string> others;
  for (const MountSettings& mount : project.config().mounts) {
    if (!mount.is_base) others.push_back(mount.path);
  }
  return OpenMounts(project.root(), project.config().Bases(), others, earlier);
}

}  // namespace

Configuration StoredConfiguration(const Project& paths, Catalog& catalog, bool read_only) {
  const auto project = std::make_shared<const Project>(
      paths.root(), StoredConfig(catalog, paths.kinds()), paths.kinds(), paths.content_folder());
  NoteNewTools(*project, catalog, read_only);
  // A migrated catalog was cooked with the profiles of its stored configuration.
  for (const Profile& profile : catalog.Profiles()) {
    if (catalog.Property(ProfileProperty(profile)).empty())
      catalog.SetProperty(ProfileProperty(profile), DescribeProfile(*project, profile));
  }
  return {project, {}, MountsOf(*project, nullptr)};
}

bool ReloadConfig(Configuration& configuration, Catalog& catalog, Invalidator& invalidator,
                  Epoch epoch) {
  const std::shared_ptr<const Project> before = configuration.project;
  Diagnostics diagnostics;
  std::optional<Config> config = LoadConfig(before->root(), before->kinds(), diagnostics);
  if (diagnostics != configuration.diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) LogWarning(FormatDiagnostic(diagnostic));
  }
  configuration.diagnostics = std::move(diagnostics);
  if (!config || Serialize(*config) == Serialize(before->config())) return false;
  // With the line end, an absent file differs from none that was right.
  catalog.SetProperty(kConfigProperty, "\n" + config->text);
  configuration.project = std::make_shared<const Project>(
      before->root(), *std::move(config), before->kinds(), before->content_folder());
  NoteConfigChange(*before, *configuration.project, catalog.database());
  if (Serialize(before->config().limits) != Serialize(configuration.project->config().limits))
    invalidator.RetryFailed(epoch);
  for (const Profile& profile : catalog.Profiles())
    CheckProfile(*configuration.project, profile, catalog, invalidator, epoch);
  return true;
}

void CheckProfile(const Project& project, const Profile& profile, Catalog& catalog,
                  Invalidator& invalidator, Epoch epoch) {
  const bool is_new = catalog.Property(ProfileProperty(profile)).empty();
  if (Replace(catalog, ProfileProperty(profile), DescribeProfile(project, profile)))
    invalidator.MarkAllPending(
        profile.id,
        is_new ? "it had not been cooked for this profile" : "the profile's settings changed",
        epoch);
}

void ReloadCommands(const Project& project, Catalog& catalog) {
  std::string now;
  for (const Rule& rule : project.config().rules) now += DescribeCommand(project, rule.settings);
  const std::string before = catalog.Property(kCommandsProperty);
  if (!Replace(catalog, kCommandsProperty, now)) return;
  std::map<std::string, bool> is_as_it_was;
  SourceTable sources(catalog.database());
  for (const std::string& path : sources.Present()) {
    const std::optional<SourceKind> found = project.Classify(path);
    if (!found || !found->settings.contains(kCommandSetting)) continue;
    const auto [entry, is_new] = is_as_it_was.try_emplace(Serialize(found->settings));
    if (is_new)
      entry->second = before.find(DescribeCommand(project, found->settings)) != std::string::npos;
    // Outputs may have commands of other rules.
    if (!entry->second || HasManyOutputs(found->settings))
      sources.MarkChanged(path, "its command was allowed, or has another program or environment");
  }
}

void CheckTools(const Project& project, Database& database, Invalidator& invalidator, Epoch epoch) {
  for (const Kind& kind : project.kinds().all()) {
    if (!kind.tool) continue;
    const std::string& tool = kind.tool->name;
    const std::vector<Dependant> users = LinkTable::DependantsOf(database, ToolTopic(tool));
    if (users.empty()) continue;
    std::set<std::pair<ProfileId, std::string>> current;
    for (const Dependant& user :
         LinkTable::DependantsOf(database, ToolTopic(tool, FindTool(project, tool))))
      current.emplace(user.profile, user.source);
    for (const Dependant& user : users) {
      if (!current.contains({user.profile, user.source}))
        invalidator.MarkPending(user.profile, user.source, Cat(tool, " is another one now"), epoch);
    }
  }
}

bool ReloadMounts(Configuration& configuration, Catalog& catalog, Invalidator& invalidator,
                  Epoch epoch) {
  configuration.mounts = MountsOf(*configuration.project, configuration.mounts);
  if (Replace(catalog, kBaseProperty, configuration.mounts->base_stamps)) {
    for (const Profile& profile : catalog.Profiles())
      invalidator.MarkAllPending(profile.id, "the base changed", epoch);
  }
  return Replace(catalog, kMountsProperty, configuration.mounts->stamps);
}

}  // namespace content
