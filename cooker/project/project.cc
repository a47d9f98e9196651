#include "cooker/project/project.h"

#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/project/glob.h"
#include "format/container_index.h"

namespace content {
namespace {

constexpr char kContentFolder[] = "content";

std::string CookedExtension(const SourceKind& source, std::string_view path) {
  if (!source.kind->cooked_extension.empty()) return source.kind->cooked_extension;
  const auto added = source.settings.find(kExtensionSetting);
  const bool adds = source.kind->method == Kind::Method::kCommand && added != source.settings.end();
  return ToNfc(Extension(path) + (adds ? added->second.texts.at(0) : ""));
}

}  // namespace

std::string MetaPath(std::string_view source) { return Cat(source, kMetaExtension); }

bool IsScratchName(std::string_view name) {
  return name.starts_with('.') || name.starts_with("~$") || name.ends_with('~') ||
         (name.starts_with('#') && name.ends_with('#')) || name.ends_with(".tmp") ||
         name.ends_with(".bak") || name.ends_with(".swp") || name.ends_with(".orig");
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
  for (const Rule& rule : config_.rules) {
    if (!MatchesGlobs(rule.match, relative)) continue;
    if (!rule.importer.empty()) kind.kind = kinds_->Named(rule.importer);
    Override(kind.settings, rule.settings);
  }
  if (kind.kind == nullptr || MatchesGlobs(config_.exclude, relative)) return std::nullopt;
  const std::string name =
      ToNfc(JoinPath(source.mount, WithoutExtension(relative))) + CookedExtension(kind, relative);
  kind.stem = WithoutExtension(name);
  kind.extension = Extension(name);
  return kind;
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
