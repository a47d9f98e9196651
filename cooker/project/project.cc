#include "cooker/project/project.h"

#include <algorithm>
#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/project/glob.h"
#include "format/container_index.h"

namespace content {
namespace {

constexpr char kContentFolder[] = "content";

std::string CookedExtension(const Kind* kind, const SettingValues& settings,
                            std::string_view path) {
  if (kind != nullptr && !kind->cooked_extension.empty()) return kind->cooked_extension;
  const auto added = settings.find(kExtensionSetting);
  return ToNfc(Extension(path) + (added == settings.end() ? "" : added->second.texts.at(0)));
}

// A rule with an importer or a command takes the place of an earlier one's.
void Follow(const Rule& rule, const KindTable& kinds, const Kind*& kind, SettingValues& settings) {
  if (!rule.importer.empty()) {
    kind = kinds.Named(rule.importer);
    EraseCommand(settings);
  }
  Override(settings, rule.settings);
}

// Blender keeps earlier saves as X.blend1 and so on, and writes a new one as X.blend@.
bool IsBlenderBackup(std::string_view name) {
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789@") + 1);
  return stem.size() < name.size() && AsciiLower(Extension(stem)) == ".blend";
}

}  // namespace

std::string MetaPath(std::string_view source) { return Cat(source, kMetaExtension); }

bool IsScratchName(std::string_view name) {
  return name.starts_with('.') || name.starts_with("~$") || name.ends_with('~') ||
         (name.starts_with('#') && name.ends_with('#')) || name.ends_with(".tmp") ||
         name.ends_with(".bak") || name.ends_with(".swp") || name.ends_with(".orig") ||
         IsBlenderBackup(name);
}

Project::Project(std::string root, Config config, const KindTable& kinds,
                 const std::string& content_folder)
    : root_(std::move(root)),
      config_(std::move(config)),
      kinds_(&kinds),
      content_folder_(content_folder.empty() ? Absolute(kContentFolder) : content_folder) {}

absl::StatusOr<std::string> LocateProject(const std::string& given) {
  const absl::StatusOr<std::string> start = RealPath(given.empty() ? "." : given);
  if (!start.ok()) return absl::InvalidArgumentError(start.status().message());
  // A loose root has a folder called assets too.
  const auto is_project = [](const std::string& folder) {
    return Exists(JoinPath(folder, kConfigFileName)) ||
           Exists(Project(folder, {}, KindTable()).catalog_path()) ||
           (Exists(JoinPath(folder, "assets/")) && !Exists(JoinPath(folder, kIndexFileName)));
  };
  for (std::string folder = *start;; folder = DirName(folder)) {
    if (is_project(folder)) return folder;
    if (!given.empty() || folder == "/") break;
  }
  return absl::InvalidArgumentError(Cat("no content.toml or assets/ in ", *start,
                                        given.empty() ? " or above it" : "",
                                        "; run contentctl init, or name a project with --project"));
}

absl::StatusOr<std::string> ReadDocumentFile(const std::string& path) {
  ASSIGN_OR_RETURN(const File file, File::Open(path, File::Mode::kRead));
  ASSIGN_OR_RETURN(const FileStat stat, file.Stat());
  if (stat.size > uint64_t{256} << 20)
    return ContentError(
        "limit-exceeded",
        "it is past the limit of 256 MiB for JSON; split it, or put it under a raw rule");
  return file.ReadAll();
}

std::string Project::Absolute(std::string_view path) const { return JoinPath(root_, path); }

std::optional<size_t> Project::FolderOf(std::string_view path) const {
  for (size_t index = 0; index < config_.sources.size(); ++index) {
    const std::string& folder = config_.sources[index].path;
    if (!IsWithin(path, folder)) continue;
    const size_t dot = path.find("/.", folder.size());
    if (dot != std::string_view::npos && path.find('/', dot + 1) != std::string_view::npos) break;
    return index;
  }
  return std::nullopt;
}

std::optional<SourceKind> Project::Classify(std::string_view path) const {
  const std::optional<size_t> folder = FolderOf(path);
  if (!folder || path.ends_with(kMetaExtension) || path.ends_with('/') ||
      IsScratchName(BaseName(path)))
    return std::nullopt;
  const SourceFolder& source = config_.sources[*folder];
  if (path.size() == source.path.size()) return std::nullopt;
  const std::string_view relative = path.substr(source.path.size() + 1);
  SourceKind kind{.kind = kinds_->ForSource(relative), .folder = *folder};
  if (kind.kind != nullptr && !config_.more_extensions) {
    const std::vector<std::string>& later = kind.kind->later_extensions;
    if (std::count(later.begin(), later.end(), AsciiLower(Extension(path))) > 0)
      kind.kind = nullptr;
  }
  for (const Rule& rule : config_.rules) {
    if (MatchesGlobs(rule.match, relative)) Follow(rule, *kinds_, kind.kind, kind.settings);
  }
  if (kind.kind == nullptr || MatchesGlobs(config_.exclude, relative)) return std::nullopt;
  const std::string name = ToNfc(JoinPath(source.mount, WithoutExtension(relative))) +
                           CookedExtension(kind.kind, kind.settings, relative);
  kind.stem = WithoutExtension(name);
  kind.extension = Extension(name);
  return kind;
}

OutputKind Project::ClassifyOutput(std::string_view source, const std::string& name) const {
  const auto folder =
      std::find_if(config_.sources.begin(), config_.sources.end(),
                   [&](const SourceFolder& one) { return IsWithin(source, one.path); });
  const std::string_view owner =
      source.substr(folder == config_.sources.end() ? 0 : folder->path.size() + 1);
  const std::string relative = Cat(owner, ".parts/", name);
  OutputKind output{kinds_->ForExtensionOf(name)};
  const auto matches = [&](const std::vector<std::string>& globs) {
    for (const std::string& glob : globs) {
      if (MatchesGlobs({glob.substr(glob.starts_with('!') ? 1 : 0)}, relative))
        output.globs.push_back(glob);
    }
    return MatchesGlobs(globs, relative) && !MatchesGlobs(globs, owner);
  };
  for (const Rule& rule : config_.rules) {
    if (matches(rule.match)) Follow(rule, *kinds_, output.kind, output.settings);
  }
  output.is_excluded = matches(config_.exclude);
  output.cooked_name =
      ToNfc(WithoutExtension(name)) + CookedExtension(output.kind, output.settings, name);
  return output;
}

std::optional<std::string> Project::SourceOf(std::string_view path) const {
  if (path.ends_with(kMetaExtension)) path.remove_suffix(kMetaExtension.size());
  return Classify(path) ? std::optional(std::string(path)) : std::nullopt;
}

absl::Status MakeIgnoredFolder(const std::string& path, std::string_view floor) {
  const std::string ignore = JoinPath(path, ".gitignore");
  if (Stat(ignore).value_or(FileStat{}).size > 0) return absl::OkStatus();
  RETURN_IF_ERROR(MakeFolders(path, floor));
  return WriteFile(ignore, "*\n");
}

}  // namespace content
