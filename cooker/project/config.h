// content.toml.

#ifndef CONTENT_COOKER_PROJECT_CONFIG_H_
#define CONTENT_COOKER_PROJECT_CONFIG_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "cooker/contract/kind.h"
#include "cooker/project/profile.h"
#include "cooker/project/version_defaults.h"

namespace content {

inline constexpr char kConfigFileName[] = "content.toml";

struct SourceFolder {
  std::string mount = "/Content";
  std::string path = "assets";  // Normalised; relative to the project unless absolute.

  void Fields(auto& f) { f(mount, path); }
};

struct Rule {
  std::vector<std::string> match;
  std::string importer;    // Empty to go by the extension.
  SettingValues settings;  // With its command, if it has one.
  uint32_t line = 0;

  void Fields(auto& f) { f(match, importer, settings, line); }
};

// A size of zero is no limit.
struct Budget {
  std::vector<std::string> match;     // Empty for everything.
  std::vector<std::string> profiles;  // Empty for all.
  double total_mb = 0;
  double each_mb = 0;  // For one source's assets.
  uint32_t line = 0;

  void Fields(auto& f) { f(match, profiles, total_mb, each_mb, line); }
};

// A root or pak that was cooked elsewhere. Paths here are relative to the project unless absolute.
struct MountSettings {
  std::string path;
  bool is_base = false;  // The project is a layer of it.

  void Fields(auto& f) { f(path, is_base); }
};

// What one `contentctl pack` writes.
struct PakSettings {
  std::string path;
  std::vector<std::string> only;
  std::vector<std::string> except;
  std::vector<std::string> bases;  // From the bottom up.
  std::string like;
  bool is_patch = false;         // Even with `only`, or of a mod.
  std::optional<bool> compress;  // By default the version of content.toml says.

  // Why these cannot go together, if they cannot.
  std::optional<std::string> Contradiction() const;
  void Fields(auto& f) { f(path, only, except, bases, like, is_patch, compress); }
};

struct JobLimits {
  double seconds = 300;
  uint64_t memory_mb = 8192;

  void Fields(auto& f) { f(seconds, memory_mb); }
};

// For all jobs together. Zero means by the machine's size.
struct TotalLimits {
  uint32_t threads = 0;
  uint64_t memory_mb = 0;

  void Fields(auto& f) { f(threads, memory_mb); }
};

struct TeamSettings {
  std::vector<std::string> servers;
  std::string certificate;  // A file; relative to the project unless absolute.

  bool operator==(const TeamSettings&) const = default;
  void Fields(auto& f) { f(servers, certificate); }
};

struct Config {
  std::vector<SourceFolder> sources = {SourceFolder{}};
  std::vector<std::string> exclude;
  uint32_t exclude_line = 0;
  std::vector<Rule> rules;
  bool more_extensions = false;              // Each kind's later extensions are sources.
  std::map<std::string, std::string> tools;  // The program to run for a kind's tool.
  std::vector<MountSettings> mounts;
  std::vector<PakSettings> paks;
  std::map<std::string, ProfileSettings> profiles = BuiltInProfiles();
  std::vector<Budget> budgets;
  std::map<std::string, Severity> severities;
  std::map<std::string, bool> flags;       // The defaults of commands.
  std::string content_folder = "content";  // Normalised; relative to the project unless absolute.
  JobLimits limits;
  TotalLimits total_limits;
  uint64_t cache_mb = 2048;  // For cached results that nothing uses at the moment.
  std::vector<std::string> listen;
  std::string http;
  TeamSettings team;
  SettingValues by_version;  // What its version put in every profile. It is not among the fields.
  std::string text;          // That it was read from, in UTF-8. It is not among the fields.

  bool IsOn(const std::string& flag) const { return flags.contains(flag) && flags.at(flag); }

  // The paths of the mounts that make it a mod, from the bottom up.
  std::vector<std::string> Bases() const;

  // Applies [severity]. An error stays an error, since it means that something did not cook.
  void Regrade(Diagnostics& diagnostics) const;

  void Fields(auto& f) {
    f(sources, exclude, exclude_line, rules, more_extensions, tools, mounts, paks, profiles,
      budgets, severities, flags, content_folder, limits, total_limits, cache_mb, listen, http,
      team);
  }
};

// Adds all that is wrong to `diagnostics`, and gives nothing if any of that is an error.
std::optional<Config> ParseConfig(std::string_view bytes, const KindTable& kinds,
                                  Diagnostics& diagnostics,
                                  const std::vector<VersionDefault>& defaults = VersionDefaults());

// An absent file gives the defaults.
std::optional<Config> LoadConfig(const std::string& project, const KindTable& kinds,
                                 Diagnostics& diagnostics);

}  // namespace content

#endif  // CONTENT_COOKER_PROJECT_CONFIG_H_
