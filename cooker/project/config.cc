#include "cooker/project/config.h"

#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "base/address.h"
#include "base/file_system.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/project/diagnostic_codes.h"
#include "cooker/project/rule_reader.h"
#include "format/virtual_path.h"

namespace content {
namespace {

class ConfigReader : RuleReader {
 public:
  using RuleReader::RuleReader;

  Config Read(const toml::table& root, const std::vector<VersionDefault>& defaults) {
    Config config;
    const toml::node* given = root.get("version");
    const double version = given == nullptr ? 1 : given->is_number() ? given->value_or(0.0) : 0;
    if (version > kNewestConfigVersion) {
      Report(*given,
             Cat("this contentd knows only versions 1 and ", kNewestConfigVersion,
                 " of the file; upgrade it"),
             "newer-version");
      return config;
    }
    if (version != 1 && version != kNewestConfigVersion) {
      Report(*given, Cat("version must be the number 1 or ", kNewestConfigVersion));
      return config;
    }
    ReadDefaults(defaults, static_cast<size_t>(version), config);
    CheckKeys(root, {"version", "exclude", "source", "mount", "rule", "profile", "budget",
                     "severity", "limits", "cache", "server", "team", "content_folder", "pak",
                     "tools", "more_extensions"});
    config.more_extensions =
        Flag(root, "more_extensions").value_or(config.flags["more-extensions"]);
    config.tools = ReadTools(Table(root, "tools"));
    config.exclude = Texts(root, "exclude");
    if (const toml::node* exclude = root.get("exclude"))
      config.exclude_line = exclude->source().begin.line;
    if (const auto tables = Tables(root, "source"); !tables.empty())
      config.sources = ReadSources(tables);
    config.content_folder = Folder(root, "content_folder", config.content_folder);
    for (const toml::table* mount : Tables(root, "mount"))
      config.mounts.push_back(ReadMount(*mount));
    for (const toml::table* pak : Tables(root, "pak"))
      config.paks.push_back(ReadPak(*pak, config.paks));
    const std::vector<const toml::table*> rules = Tables(root, "rule");
    for (const toml::table* rule : rules) config.rules.push_back(ReadRule(*rule));
    for (size_t i = 0; i < rules.size(); ++i) ReadSettings(*rules[i], config.rules[i].settings);
    ReadProfiles(Table(root, "profile"), config.profiles);
    for (const toml::table* budget : Tables(root, "budget"))
      config.budgets.push_back(ReadBudget(*budget, config.profiles));
    ReadSeverities(root, config);
    ReadLimits(Table(root, "limits"), config);
    const toml::table& cache = Table(root, "cache");
    CheckKeys(cache, {"size_mb"});
    config.cache_mb = Megabytes(cache, "size_mb", 0, config.cache_mb);
    const toml::table& server = Table(root, "server");
    CheckKeys(server, {"listen", "http"});
    config.listen = Texts(server, "listen");
    config.http = Text(server, "http").value_or("");
    config.team = ReadTeam(Table(root, "team"));
    return config;
  }

 private:
  void ReadDefaults(const std::vector<VersionDefault>& defaults, size_t version, Config& config) {
    std::string text;
    for (const VersionDefault& row : defaults) {
      // A program may have only some of the kinds.
      const std::string_view name = row.key.substr(row.key.find('.') + 1);
      if (!row.key.starts_with("settings.") || kinds().settings().Find(name) != nullptr)
        text += Cat(row.key, " = ", row.values.at(version - 1), "\n");
    }
    const toml::table table = toml::parse(text);
    ReadSettings(table, config.by_version);
    for (auto& [name, profile] : config.profiles)
      profile.defaults.insert(config.by_version.begin(), config.by_version.end());
    ReadSeverities(table, config);
    for (const auto& [flag, is_on] : Table(table, "flags"))
      config.flags.emplace(flag.str(), is_on.value_or(false));
  }

  void ReadSeverities(const toml::table& root, Config& config) {
    for (const auto& [key, value] : Table(root, "severity")) {
      const std::string code(key.str());
      const Severity severity = config.severities[code] = ReadSeverity(value);
      if (const auto why = WhyRegradingHasNoEffect(code, severity)) Report(key, *why, "no-effect");
    }
  }

  void ReadLimits(const toml::table& table, Config& config) {
    CheckKeys(table, {"job_seconds", "job_memory_mb", "total_threads", "total_memory_mb"});
    JobLimits& job = config.limits;
    TotalLimits& total = config.total_limits;
    job.seconds = Number(table, "job_seconds", 0.01, 1e6).value_or(job.seconds);
    job.memory_mb = Megabytes(table, "job_memory_mb", 1, job.memory_mb);
    const double threads = Number(table, "total_threads", 1, 1024).value_or(0);
    total.threads = static_cast<uint32_t>(threads);
    if (total.threads != threads)
      Report(*table.get("total_threads"), "total_threads must be a whole number");
    total.memory_mb = Megabytes(table, "total_memory_mb", 1, 0);
    if (total.memory_mb != 0) job.memory_mb = std::min(job.memory_mb, total.memory_mb);
  }

  std::vector<SourceFolder> ReadSources(const std::vector<const toml::table*>& tables) {
    std::vector<SourceFolder> folders;
    for (const toml::table* table : tables) {
      CheckKeys(*table, {"mount", "path"});
      SourceFolder folder;
      folder.mount = ToNfc(NormalizePath(Text(*table, "mount").value_or(folder.mount)));
      folder.path = Folder(*table, "path", folder.path);
      if (const auto mount = VirtualPath::Parse(folder.mount); !mount.ok())
        Report(*table, Cat("bad mount: ", ToDiagnostic(mount.status()).message));
      if (folder.path.empty() || BaseName(folder.path) == ".." || folder.path == "/" ||
          IsWithin(folder.path, "content") || IsWithin(folder.path, ".trash")) {
        Report(*table, "a source folder cannot hold the project, or lie in content/ or .trash/");
      }
      for (const SourceFolder& earlier : folders) {
        if (IsWithin(folder.path, earlier.path) || IsWithin(earlier.path, folder.path))
          Report(*table,
                 Cat("the source folders ", earlier.path, " and ", folder.path, " overlap"));
      }
      folders.push_back(std::move(folder));
    }
    return folders;
  }

  MountSettings ReadMount(const toml::table& table) {
    CheckKeys(table, {"path", "base"});
    MountSettings mount{Text(table, "path").value_or(""), Flag(table, "base").value_or(false)};
    if (mount.path.empty()) Report(table, "a mount needs the path of a loose root or a pak");
    return mount;
  }

  PakSettings ReadPak(const toml::table& table, const std::vector<PakSettings>& earlier) {
    CheckKeys(table, {"path", "only", "except", "base", "like", "patch", "compress"});
    PakSettings pak{Folder(table, "path", ""), Texts(table, "only"),
                    Texts(table, "except"),    Texts(table, "base"),
                    Folder(table, "like", ""), Flag(table, "patch").value_or(false),
                    Flag(table, "compress")};
    for (std::string& base : pak.bases) {
      std::replace(base.begin(), base.end(), '\\', '/');
      base = NormalizePath(base);
    }
    if (pak.path.empty()) Report(table, "a pak needs the path of the file to write");
    if (const auto why = pak.Contradiction()) Report(table, *why);
    for (const PakSettings& other : earlier) {
      if (other.path == pak.path)
        Report(table, Cat("an earlier [[pak]] writes ", pak.path, " too"));
      if (std::count(other.bases.begin(), other.bases.end(), pak.path) > 0)
        Report(table, Cat(pak.path, " is a base of ", other.path, ", so put its [[pak]] first"));
    }
    return pak;
  }

  TeamSettings ReadTeam(const toml::table& table) {
    if (const toml::node* token = table.get("token"))
      Report(*token,
             "a token must not be kept here; revoke it, and put a new one in "
             "~/.config/contentd/tokens");
    CheckKeys(table, {"servers", "certificate", "token"});
    TeamSettings team{Texts(table, "servers"), Text(table, "certificate").value_or("")};
    for (const std::string& address : team.servers) {
      if (!HostAndPort::Parse(address))
        Report(*table.get("servers"),
               Cat(address, " must be a host and a port, such as cook.lan:7470"));
    }
    return team;
  }

  std::map<std::string, std::string> ReadTools(const toml::table& table) {
    std::vector<std::string> names;
    std::map<std::string, std::string> tools;
    for (const Kind& kind : kinds().all()) {
      if (!kind.tool) continue;
      const std::string& name = names.emplace_back(kind.tool->name);
      if (const auto program = Text(table, name)) tools[name] = *program;
    }
    CheckKeys(table, names);
    return tools;
  }

  // A profile starts from a built-in one as this file leaves it, so those are read first.
  void ReadProfiles(const toml::table& tables, std::map<std::string, ProfileSettings>& profiles) {
    const std::map<std::string, ProfileSettings> built_in = BuiltInProfiles();
    for (const bool is_built_in : {true, false}) {
      for (const auto& [key, node] : tables) {
        const std::string name(key.str());
        if (built_in.contains(name) != is_built_in) continue;
        if (name.empty() || name.size() > 32 ||
            name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos)
          Report(key,
                 "a profile's name has up to 32 small letters, digits, dashes and underscores");
        const toml::table& table = Table(tables, name);
        CheckKeys(table, {"inherits", "textures", "settings"});
        const std::string base =
            Text(table, "inherits").value_or(is_built_in ? name : kDefaultProfile);
        if (!built_in.contains(base) || (is_built_in && base != name)) {
          Report(table, "only a profile of your own inherits, from desktop, mobile or raw");
          continue;
        }
        ProfileSettings profile = profiles[base];
        ReadTextureFamily(table, profile.textures);
        ReadSettings(table, profile.defaults);
        profiles[name] = std::move(profile);
      }
    }
  }

  void ReadTextureFamily(const toml::table& table, std::string& textures) {
    textures = Text(table, "textures").value_or(textures);
    if (textures != "bc" && textures != "astc" && textures != "raw" && table.contains("textures"))
      Report(*table.get("textures"), R"(textures must be "bc", "astc" or "raw")");
  }

  Budget ReadBudget(const toml::table& table,
                    const std::map<std::string, ProfileSettings>& profiles) {
    CheckKeys(table, {"match", "profile", "total_mb", "each_mb"});
    Budget budget{Texts(table, "match"), Texts(table, "profile"),
                  Number(table, "total_mb", 1e-6, 1e9).value_or(0),
                  Number(table, "each_mb", 1e-6, 1e9).value_or(0), table.source().begin.line};
    if (!table.contains("total_mb") && !table.contains("each_mb"))
      Report(table, "a budget needs total_mb or each_mb");
    for (const std::string& name : budget.profiles) {
      if (!profiles.contains(name))
        Report(*table.get("profile"), Cat("there is no profile ", name));
    }
    return budget;
  }

  Severity ReadSeverity(const toml::node& node) {
    for (const Severity severity : {Severity::kNote, Severity::kWarning, Severity::kError}) {
      if (node.value<std::string_view>() == SeverityName(severity)) return severity;
    }
    Report(node, R"(a severity must be "error", "warning" or "note")");
    return Severity::kError;
  }
};

}  // namespace

std::optional<std::string> PakSettings::Contradiction() const {
  if (compress == false && !(bases.empty() && like.empty()))
    return "a pak that has a base, or is like another, is always compressed";
  if (is_patch && bases.empty())
    return "a patch needs a base, which is the stack of paks that it changes";
  return std::nullopt;
}

std::vector<std::string> Config::Bases() const {
  std::vector<std::string> paths;
  for (const MountSettings& mount : mounts) {
    if (mount.is_base) paths.push_back(mount.path);
  }
  return paths;
}

void Config::Regrade(Diagnostics& diagnostics) const {
  for (Diagnostic& diagnostic : diagnostics) {
    const auto found = severities.find(diagnostic.code);
    if (found != severities.end() && diagnostic.severity != Severity::kError)
      diagnostic.severity = found->second;
  }
}

std::optional<Config> ParseConfig(std::string_view bytes, const KindTable& kinds,
                                  Diagnostics& diagnostics,
                                  const std::vector<VersionDefault>& defaults) {
  Diagnostics found;
  Config config;
  try {
    std::string text = DecodeText(bytes);
    config = ConfigReader(kinds, found).Read(toml::parse(text), defaults);
    config.text = std::move(text);
  } catch (const toml::parse_error& error) {
    found.push_back({Severity::kError, "invalid-config", kConfigFileName,
                     std::string(error.description()), error.source().begin.line,
                     error.source().begin.column});
  }
  diagnostics.insert(diagnostics.end(), found.begin(), found.end());
  return HasErrors(found) ? std::nullopt : std::optional(config);
}

std::optional<Config> LoadConfig(const std::string& project, const KindTable& kinds,
                                 Diagnostics& diagnostics) {
  const absl::StatusOr<std::string> bytes = ReadFile(JoinPath(project, kConfigFileName));
  if (bytes.ok() || absl::IsNotFound(bytes.status()))
    return ParseConfig(bytes.value_or(""), kinds, diagnostics);
  diagnostics.push_back(ToDiagnostic(bytes.status(), kConfigFileName));
  return std::nullopt;
}

}  // namespace content
