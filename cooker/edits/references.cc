#include "cooker/edits/references.h"

#include <algorithm>

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/project/config_rewrite.h"

namespace content {
namespace {

bool HasReferences(const KindTable& kinds, const SettingValues& values) {
  return std::any_of(values.begin(), values.end(), [&](const auto& value) {
    const Setting* row = kinds.settings().Find(value.first);
    return row != nullptr && row->Refers();
  });
}

std::optional<std::string> RewriteMeta(const KindTable& kinds, const std::string& bytes,
                                       const Renaming& renaming) {
  const auto find = [&](JsonValue root) {
    std::vector<JsonValue> found;
    for (const JsonValue setting : root.Find("settings")) {
      const Setting* row = kinds.settings().Find(setting.key());
      if (row == nullptr || !row->Refers()) continue;
      if (!row->IsTable()) found.push_back(setting);
      for (const JsonValue reference : setting) found.push_back(reference);
    }
    return found;
  };
  return RenameInJson(bytes, find, renaming);
}

absl::StatusOr<std::optional<std::string>> Rewritten(const EditContext& context,
                                                     const std::string& path,
                                                     const std::string& bytes,
                                                     const Renaming& renaming) {
  // Every document is read, and a worker would take many times as long over small ones.
  constexpr size_t kTooSmallForLimits = 1 << 20;
  const Project& project = context.project();
  if (path == kConfigFileName) {
    return RewriteConfig(
        bytes, project.kinds().settings(), [&](ConfigName kind, const std::string& name) {
          const bool names_asset = kind == ConfigName::kReference || kind == ConfigName::kPakName;
          const std::optional<std::string> now = names_asset ? renaming(name) : std::nullopt;
          return now ? std::vector{*now} : std::vector<std::string>();
        });
  }
  if (path.ends_with(kMetaExtension)) return RewriteMeta(project.kinds(), bytes, renaming);
  const std::optional<SourceKind> kind = project.Classify(path);
  if (!kind || !kind->kind->rename || kind->has_command()) return bytes;
  if (bytes.size() <= kTooSmallForLimits) return kind->kind->rename(bytes, renaming);
  return context.rename_in_worker(*kind->kind, bytes, renaming);
}

}  // namespace

std::vector<std::string> FilesWithReferences(const EditContext& context) {
  const KindTable& kinds = context.project().kinds();
  const SourceTable sources(context.catalog.database());
  std::vector<std::string> files = {kConfigFileName};
  for (const std::string& path : sources.Present()) {
    const SourceSummary source = sources.Summary(path).value_or(SourceSummary{});
    const Kind* kind = kinds.Named(source.importer);
    if (kind != nullptr && kind->rename) files.push_back(path);
    if (HasReferences(kinds, source.settings)) files.push_back(MetaPath(path));
  }
  return files;
}

absl::StatusOr<std::string> TextOf(const EditContext& context, const FileChanges& changes,
                                   const std::string& path) {
  if (const std::string* planned = changes.TextOf(path)) return *planned;
  absl::StatusOr<std::string> bytes = ReadDocumentFile(context.project().Absolute(path));
  return absl::IsNotFound(bytes.status()) ? std::string() : std::move(bytes);
}

absl::Status RenameReferences(const EditContext& context, const std::string& path,
                              const Renaming& renaming, const std::set<std::string>& signs,
                              FileChanges& changes) {
  absl::StatusOr<std::string> bytes = TextOf(context, changes, path);
  // One that is past the limit does not cook either.
  if (IsContentError(bytes.status())) return absl::OkStatus();
  RETURN_IF_ERROR(bytes.status());
  absl::StatusOr<std::optional<std::string>> text = Rewritten(context, path, *bytes, renaming);
  if (text.ok() && text->has_value()) {
    changes.Write(path, *std::move(bytes), **std::move(text));
    return absl::OkStatus();
  }
  const std::string decoded = DecodeText(*bytes);
  if (std::none_of(signs.begin(), signs.end(), [&](const std::string& sign) {
        return decoded.find(sign) != std::string::npos;
      }))
    return absl::OkStatus();
  return ContentError("not-rewritten",
                      text.ok() ? Cat("it is not valid ", path == kConfigFileName ? "TOML" : "JSON")
                                : std::string(text.status().message()));
}

std::set<std::string> SignsOf(const SourceRecord& source, bool with_guids) {
  std::set<std::string> signs;
  if (!source.name.empty()) signs.insert(WithoutExtension(source.name.str()) + ".");
  for (const Guid guid : with_guids ? AssetGuids(source.identity) : std::set<Guid>())
    signs.insert(guid.ToString());
  return signs;
}

}  // namespace content
