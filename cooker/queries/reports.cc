#include "cooker/queries/reports.h"

#include <algorithm>
#include <set>

#include "base/path.h"
#include "base/text.h"
#include "cooker/publish/find_by_name.h"
#include "cooker/queries/idle_config.h"
#include "cooker/queries/reference_hints.h"
#include "cooker/queries/replaced_copies.h"
#include "cooker/queries/users.h"
#include "index/file_table.h"
#include "index/link_table.h"
#include "index/source_table.h"

namespace content {
namespace {

RootTable NewestTable(Database& database, ProfileId profile) {
  return {database, profile, kNewest};
}

void Append(Diagnostics& all, const Diagnostics& more) {
  all.insert(all.end(), more.begin(), more.end());
}

void AddFileDiagnostics(const Project& project, const FileTable& files, Diagnostics& diagnostics) {
  for (const SourceFolder& folder : project.config().sources) {
    if (files.Find(folder.path).value_or(ScannedFile{}).kind != FileKind::kFolder)
      diagnostics.push_back({Severity::kError, "source-folder-missing", folder.path,
                             "the source folder does not exist, or cannot be read"});
  }
  // An unreadable file matters only to an import that reads it, and that reports it.
  for (const ScannedFile& file : files.Failing()) {
    if (file.kind == FileKind::kRegular) continue;
    const bool unreadable = file.stamp == FileStamp{};
    diagnostics.push_back({unreadable ? Severity::kError : Severity::kWarning,
                           unreadable ? "io-error" : "broken-link", file.path, file.error});
  }
}

Diagnostic UnwrittenMeta(const SourceRecord& source) {
  if (!source.meta_error.empty())
    return {
        Severity::kWarning, "meta-not-written", source.path,
        Cat("its GUIDs could not be saved in ", MetaPath(source.path), ": ", source.meta_error)};
  const std::string remedy =
      "; the next cook writes it, unless that is --frozen or git is in a merge or rebase";
  if (source.meta_hash.empty())
    return {Severity::kWarning, "missing-meta", source.path, "it has no meta" + remedy};
  return {Severity::kWarning, "outdated-meta", source.path,
          "its meta does not list the parts that it has now" + remedy};
}

std::vector<std::string> PendingSources(const SourceTable& sources, const LinkTable& links,
                                        const FileTable& files) {
  std::set<std::string> pending;
  for (const std::string& path : sources.Changed()) {
    if (files.Find(path) || links.Find(path)) pending.insert(path);
  }
  for (const LinkRecord& link : links.Pending()) pending.insert(link.source);
  return {pending.begin(), pending.end()};
}

std::string WhyNoSource(const Project& project, Database& database, const std::string& name) {
  const std::string path = NormalizePath(name);
  const std::optional<ScannedFile> file = FileTable(database).Find(path);
  if (!file) return "no source has this path, and none cooks to an asset of this name";
  if (file->kind == FileKind::kFolder) return "it is a folder";
  if (file->kind != FileKind::kRegular)
    return file->error.empty() ? "it is no regular file" : file->error;
  if (path.ends_with(kMetaExtension)) return "it is a meta";
  if (IsScratchName(BaseName(path))) return "it is named like a temporary, backup or hidden file";
  Config unfiltered = project.config();
  unfiltered.exclude.clear();
  if (Project(project.root(), unfiltered, project.kinds()).Classify(path))
    return "content.toml excludes it";
  return project.kinds().ForExtensionOf(path) != nullptr
             ? "files of its kind are sources only with more_extensions = true in content.toml"
             : "no importer takes files of its kind";
}

Explanation ExplainOtherFile(const Project& project, Database& database, ProfileId profile,
                             const std::string& path) {
  Explanation explanation{.state = "missing", .reason = WhyNoSource(project, database, path)};
  if (path == kConfigFileName)
    return {.state = "read", .reason = "it is the project's configuration"};
  const std::optional<ScannedFile> file = FileTable(database).Find(path);
  const std::set<std::string> users = UsersOfFile(database, profile, path);
  if (file) explanation.state = "ignored";
  if (file && file->kind != FileKind::kRegular && !file->error.empty())
    explanation.state = "failing";
  if (users.empty()) return explanation;
  const std::string readers = SomeOf({users.begin(), users.end()});
  if (!file)
    return {.state = "missing",
            .reason = Cat("there is no such file, and ", readers, " looked for it")};
  return {.state = "read", .reason = Cat("it is no source itself, and is read by ", readers)};
}

}  // namespace

ProjectReport Report(const Project& project, Database& database, const Profile& of,
                     const Mounts& mounts, Diagnostics general, bool busy) {
  const ProfileId profile = of.id;
  const SourceTable sources(database);
  const LinkTable links(database, profile);
  const FileTable files(database);
  ProjectReport report{.diagnostics = std::move(general), .mounts = project.config().sources};
  if (!busy) report.pending = PendingSources(sources, links, files);

  AddFileDiagnostics(project, files, report.diagnostics);
  std::set<std::string> failing;
  const auto add = [&](const std::string& source, const Diagnostics& diagnostics) {
    Append(report.diagnostics, diagnostics);
    if (HasErrors(diagnostics)) failing.insert(source);
  };
  for (const SourceRecord& source : sources.WithDiagnostics())
    add(source.path, source.diagnostics());
  for (const LinkRecord& link : links.WithDiagnostics()) add(link.source, link.diagnostics);
  for (const std::string& path :
       busy ? std::vector<std::string>() : sources.WithUnwrittenMeta(true))
    report.diagnostics.push_back(UnwrittenMeta(sources.Find(path).value_or(SourceRecord{})));
  report.failing.assign(failing.begin(), failing.end());
  const Diagnostics idle_globs = FindIdleGlobs(project, database);
  Append(report.diagnostics, idle_globs);
  if (!busy && report.pending.empty() && PropertyOf(database, kRelinkProperty).empty()) {
    // One for each cause: a rule that matches nothing has no use for its entries either.
    for (const Diagnostic& entry : FindIdleEntries(project, database, of, report.failing)) {
      if (std::none_of(idle_globs.begin(), idle_globs.end(),
                       [&](const Diagnostic& glob) { return glob.line == entry.line; }))
        report.diagnostics.push_back(entry);
    }
  }
  Append(report.diagnostics, FindReplacedCopies(NewestTable(database, profile), mounts));
  project.config().Regrade(report.diagnostics);
  MarkCrossSource(mounts.resolver, report.diagnostics);
  AddReferenceHints(NewestTable(database, profile), report.diagnostics, mounts.base.get());
  SayWhatGuidsWere(sources, NewestTable(database, profile), report.diagnostics);
  Append(report.diagnostics, mounts.faults);
  SortDiagnostics(report.diagnostics);
  return report;
}

Overview OverviewOf(ProjectReport report, size_t queued, std::vector<std::string> queue) {
  constexpr size_t kMostQueued = 100;
  for (size_t i = 0; i < std::min(report.pending.size(), kMostQueued); ++i)
    queue.push_back(report.pending[i]);
  return {queued + report.pending.size(), std::move(queue), std::move(report.diagnostics),
          std::move(report.mounts)};
}

std::map<std::string, size_t> CountIgnored(const Project& project, Database& database) {
  std::map<std::string, size_t> counts;
  for (const std::string& path : FileTable(database).RegularFiles()) {
    if (!project.SourceOf(path)) ++counts[AsciiLower(Extension(path))];
  }
  return counts;
}

std::map<std::string, size_t> CountUnused(Database& database) {
  std::map<std::string, size_t> counts;
  for (const std::string& path : FileTable(database).IgnoredAndUnread()) {
    if (!IsScratchName(BaseName(path)) && !path.ends_with(kMetaExtension))
      ++counts[AsciiLower(Extension(path))];
  }
  return counts;
}

std::string PathAfterRename(Database& database, ProfileId profile, const std::string& name) {
  const RootTable root = NewestTable(database, profile);
  const Guid guid = name.starts_with('/')
                        ? root.LastGuidOf(AssetKey::Of(VirtualPath::Trusted(ToNfc(name))))
                        : SourceTable(database).Summary(name).value_or(SourceSummary{}).guid;
  return guid.empty() ? "" : root.Find(guid).value_or(AssetRecord{}).path.str();
}

Explanation Explain(const Project& project, Database& database, ProfileId profile,
                    const std::string& name) {
  const std::optional<std::string> path = FindSource(project.kinds(), database, profile, name);
  if (!path) return ExplainOtherFile(project, database, profile, NormalizePath(name));
  const LinkTable links(database, profile);
  const SourceRecord source = SourceTable(database).Find(*path).value_or(SourceRecord{});
  const LinkRecord link = links.Find(*path).value_or(LinkRecord{});
  Explanation explanation{
      "cooked", *path, link.reason, link.generation, links.InputsOf(*path), source.diagnostics()};
  Append(explanation.diagnostics, link.diagnostics);
  project.config().Regrade(explanation.diagnostics);
  AddReferenceHints(NewestTable(database, profile), explanation.diagnostics);
  SayWhatGuidsWere(SourceTable(database), NewestTable(database, profile), explanation.diagnostics);
  const auto conclude = [&](std::string state, std::string reason) {
    explanation.state = std::move(state);
    explanation.reason = std::move(reason);
  };
  const std::optional<AssetRecord> asset = FindAsset(NewestTable(database, profile), name);
  if (!source.changed.empty() || !link.pending.empty()) {
    conclude("pending", link.pending.empty() ? source.changed : link.pending);
  } else if (link.failed) {
    explanation.state = "failing";
  } else if (asset && asset->orphan) {
    conclude("failing",
             "its source no longer makes it, and it stays only because the last good version of a "
             "failing source needs it");
  } else if (!source.present()) {
    const Explanation file = ExplainOtherFile(project, database, profile, *path);
    conclude(name == *path ? file.state : "missing",
             FileTable(database).Find(*path) ? file.reason : "its source was removed");
  } else if (!asset) {
    conclude("missing", source.name.empty() ? "another source has its name"
                                            : "its source has no part of this name");
  }
  return explanation;
}

}  // namespace content
