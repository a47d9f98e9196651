#include "cooker/edits/moved_references.h"

#include <list>
#include <utility>

#include "absl/strings/str_replace.h"
#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/identity/meta_writer.h"

namespace content {
namespace {

// The settings among `values` that are references.
std::vector<std::string> ReferencesIn(const KindTable& kinds, const SettingValues& values) {
  std::vector<std::string> references;
  for (const auto& [name, value] : values) {
    const Setting* row = kinds.settings().Find(name);
    if (row != nullptr && row->Refers())
      references.insert(references.end(), value.texts.begin(), value.texts.end());
  }
  return references;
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

std::string RewriteConfig(const Project& project, const std::string& bytes,
                          const Renaming& renaming) {
  std::vector<std::pair<std::string, std::string>> replacements;
  for (const Rule& rule : project.config().rules) {
    for (const std::string& reference : ReferencesIn(project.kinds(), rule.settings)) {
      const std::optional<std::string> path = renaming(ToNfc(reference));
      if (!path) continue;
      replacements.emplace_back(QuoteJson(reference), QuoteJson(*path));
      replacements.emplace_back("'" + reference + "'", path->find('\'') == std::string::npos
                                                           ? "'" + *path + "'"
                                                           : QuoteJson(*path));
    }
  }
  return replacements.empty()
             ? bytes
             : EncodeTextLike(absl::StrReplaceAll(DecodeText(bytes), replacements), bytes);
}

absl::StatusOr<std::string> Rewritten(const EditContext& context, const std::string& path,
                                      const std::string& bytes, const Renaming& renaming) {
  // Every document is read, and a worker would take many times as long over small ones.
  constexpr size_t kTooSmallForLimits = 1 << 20;
  const Project& project = context.project();
  if (path == kConfigFileName) return RewriteConfig(project, bytes, renaming);
  const std::optional<SourceKind> kind = project.Classify(path);
  std::optional<std::string> text;
  if (path.ends_with(kMetaExtension)) {
    text = RewriteMeta(project.kinds(), bytes, renaming);
  } else if (!kind || !kind->kind->rename || kind->has_command()) {
    return bytes;
  } else if (bytes.size() <= kTooSmallForLimits) {
    text = kind->kind->rename(bytes, renaming);
  } else {
    ASSIGN_OR_RETURN(text, context.rename_in_worker(*kind->kind, bytes, renaming));
  }
  if (!text) return absl::InvalidArgumentError("it is not valid JSON");
  return *std::move(text);
}

// A file's new text, whole and synced beside it. That goes with this, unless it was put in place.
class Replacement {
 public:
  Replacement(std::string path, std::string_view before)
      : path_(std::move(path)), before_(HashBytes(before)) {}
  Replacement(const Replacement&) = delete;
  ~Replacement() {
    if (!temporary_.empty()) RemoveFile(temporary_).IgnoreError();
  }

  const std::string& path() const { return path_; }

  absl::Status Prepare(const Project& project, const std::string& text) {
    ASSIGN_OR_RETURN(target_, RealPath(project.Absolute(path_)));
    ASSIGN_OR_RETURN(const FileStat stat, Stat(target_));
    temporary_ = JoinPath(DirName(target_), Cat(".", HashBytes(path_).ToHex(), kTemporarySuffix));
    RETURN_IF_ERROR(WriteFile(temporary_, text));
    RETURN_IF_ERROR(SetPermissions(temporary_, stat.permissions));
    return SyncPath(temporary_);
  }

  // Replaces only the very bytes that the text was made from.
  absl::Status Install() const {
    if (HashFile(target_).value_or(Hash128{}) != before_)
      return absl::AbortedError("it was saved meanwhile");
    return Rename(temporary_, target_, RenameMode::kReplace);
  }

 private:
  const std::string path_;
  const Hash128 before_;
  std::string target_;
  std::string temporary_;
};

Diagnostic NotRewritten(const std::string& path, const absl::Status& why) {
  return {Severity::kError, "not-rewritten", path,
          Cat("it still has the old paths, as ", std::string(why.message()),
              "; contentctl cook shows each with its new one")};
}

// With a slash at the end, or "" outside the source folders.
std::string VirtualFolder(const Project& project, const std::string& path) {
  const std::optional<size_t> position = project.FolderOf(path);
  if (!position) return "";
  const SourceFolder& folder = project.config().sources[*position];
  return ToNfc(Cat(folder.mount, path.substr(folder.path.size()), "/"));
}

// A part or a variant follows its main asset, and a folder the one that it is in.
std::optional<std::string> Follow(const KindTable& kinds,
                                  const std::map<std::string, std::string>& names,
                                  const SourceTable& sources, const std::string& path) {
  if (path.ends_with('/')) {
    for (size_t end = path.find('/', 1); end != std::string::npos; end = path.find('/', end + 1)) {
      if (const auto found = names.find(path.substr(0, end + 1)); found != names.end())
        return found->second + path.substr(end + 1);
    }
    return std::nullopt;
  }
  for (const std::string& owner : PossibleOwners(path)) {
    const auto found = names.find(owner);
    if (found == names.end()) {
      if (owner == path && Extension(path) == ".tex" && SourceNamed(kinds, sources, path)) break;
      continue;
    }
    if (path.starts_with(owner)) return found->second + path.substr(owner.size());
    return WithoutExtension(found->second) + path.substr(WithoutExtension(owner).size());
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<MovedReferences> MovedReferences::Find(const EditContext& context,
                                                      const std::string& from) {
  const Project& project = context.project();
  const SourceTable sources(context.catalog.database());
  MovedReferences moved;
  moved.from_ = from;
  std::vector<std::string> candidates = {kConfigFileName};
  std::map<std::string, std::string> marked;
  for (const std::string& path : sources.Present()) {
    const SourceSummary source = sources.Summary(path).value_or(SourceSummary{});
    if (IsWithin(path, from) && !source.name.empty()) {
      moved.sources_[source.name.str()] = path;
      marked[source.name.str()] = "/moved" + source.name.str();
    }
    const Kind* kind = project.kinds().Named(source.importer);
    if (kind != nullptr && kind->rename) candidates.push_back(path);
    if (!ReferencesIn(project.kinds(), source.settings).empty())
      candidates.push_back(MetaPath(path));
  }
  if (const std::string folder = VirtualFolder(project, from); !folder.empty())
    marked[folder] = "/moved" + folder;
  for (const std::string& path : candidates) {
    const std::string bytes = ReadDocumentFile(project.Absolute(path)).value_or("");
    const absl::StatusOr<std::string> text = Rewritten(
        context, path, bytes,
        [&](const std::string& name) { return Follow(project.kinds(), marked, sources, name); });
    const auto is_in_text = [decoded = text.ok() ? "" : DecodeText(bytes)](const auto& name) {
      return decoded.find(WithoutExtension(name.first) + ".") != std::string::npos;
    };
    if (text.ok() ? *text == bytes : std::none_of(marked.begin(), marked.end(), is_in_text))
      continue;
    if (IsReadOnly(Stat(project.Absolute(path)).value_or(FileStat{})))
      return absl::FailedPreconditionError(Cat(path,
                                               " refers to it by path and is read-only, so nothing "
                                               "was moved; check it out or make it writable"));
    moved.referrers_.push_back(path);
  }
  return moved;
}

absl::StatusOr<MoveReport> MovedReferences::Rewrite(const EditContext& context,
                                                    const std::string& to) const {
  const Project& project = context.project();
  const SourceTable sources(context.catalog.database());
  const auto now_at = [&](const std::string& path) {
    return IsWithin(path, from_) || path == MetaPath(from_) ? to + path.substr(from_.size()) : path;
  };
  std::map<std::string, std::string> names;
  for (const auto& [name, path] : sources_) {
    const VirtualPath now = sources.Find(now_at(path)).value_or(SourceRecord{}).name;
    if (!now.empty() && now.str() != name) names[name] = now.str();
  }
  if (const std::string folder = VirtualFolder(project, to); !folder.empty())
    names[VirtualFolder(project, from_)] = folder;
  RETURN_IF_ERROR(context.catalog.status());
  MoveReport report{to};
  std::list<Replacement> replacements;
  for (const std::string& referrer : referrers_) {
    const std::string path = now_at(referrer);
    const std::string bytes = ReadDocumentFile(project.Absolute(path)).value_or("");
    const absl::StatusOr<std::string> text = Rewritten(
        context, path, bytes,
        [&](const std::string& name) { return Follow(project.kinds(), names, sources, name); });
    if (text.ok() && *text == bytes) continue;
    if (text.ok()) {
      RETURN_IF_ERROR(replacements.emplace_back(path, bytes).Prepare(project, *text));
    } else {
      report.diagnostics.push_back(NotRewritten(path, text.status()));
    }
  }
  for (const Replacement& replacement : replacements) {
    if (const absl::Status status = replacement.Install(); status.ok()) {
      report.rewritten.push_back(replacement.path());
    } else {
      report.diagnostics.push_back(NotRewritten(replacement.path(), status));
    }
  }
  return report;
}

}  // namespace content
