#include "cooker/identity/meta_upkeep.h"

#include <algorithm>
#include <future>

#include "base/file_system.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/identity/git_files.h"
#include "cooker/identity/meta_writer.h"
#include "index/link_table.h"
#include "index/source_table.h"

namespace content {
namespace {

// Whether writing its meta would change a tree that is as git left it, other than by a meta that is
// new.
bool WouldUndoGit(GitFiles& git, const SourceRecord& source) {
  using Place = GitFiles::Place;
  if (!source.meta_hash.empty())
    return (git.HasUnchanged(Place::kIndex, MetaPath(source.path)) &&
            git.HasUnchanged(Place::kIndex, source.path)) ||
           git.IsUnmerged(source.path);
  // After `git mv` of a source alone, the index has it and its meta should still follow.
  return source.meta_wait == MetaWait::kIfCommitted &&
         git.HasUnchanged(source.meta_from.empty() ? Place::kIndex : Place::kHead, source.path);
}

bool MustWait(GitFiles& git, const SourceRecord& source, Unwritten which) {
  const GitState inner = git.StateOfInnerTree(source.path);
  return which == Unwritten::kUnasked ? inner != GitState::kIdle || WouldUndoGit(git, source)
                                      : inner > GitState::kDetached;
}

}  // namespace

std::vector<std::string> WriteUnwrittenMetas(const Project& project, Catalog& catalog,
                                             Unwritten which,
                                             const std::function<void()>& meanwhile) {
  constexpr size_t kBatch = 8192;
  constexpr size_t kWorthAThread = 64;
  bool called = false;
  SourceTable sources(catalog.database());
  const std::vector<std::string> unwritten =
      sources.WithUnwrittenMeta(which != Unwritten::kUnasked);
  std::vector<std::string> changed;
  GitFiles git(project);
  for (size_t next = 0; next < unwritten.size();) {
    std::vector<SourceRecord> batch;
    for (; next < unwritten.size() && batch.size() < kBatch; ++next) {
      std::optional<SourceRecord> source = sources.Find(unwritten[next]);
      if (!source || !source->changed.empty() ||
          (which == Unwritten::kAdopted && source->meta_from.empty()))
        continue;
      if (MustWait(git, *source, which)) {
        source->meta_wait = MetaWait::kForCook;
        sources.PutMetaState(*source);
      } else {
        batch.push_back(*std::move(source));
      }
    }
    if (!catalog.status().ok()) break;
    called = next == unwritten.size() && batch.size() >= kWorthAThread;
    auto written = std::async(called ? std::launch::async : std::launch::deferred,
                              [&] { return WriteMetas(project, batch); });
    if (called) meanwhile();
    for (std::string& path : written.get()) changed.push_back(std::move(path));
    for (const SourceRecord& source : batch) sources.PutMetaState(source);
  }
  if (!called) meanwhile();
  return changed;
}

std::vector<std::string> FindOrphanMetas(const Project& project, Catalog& catalog) {
  std::vector<std::string> metas;
  const SourceTable sources(catalog.database());
  const std::map<std::string, std::string> adopters = sources.Adopters();
  for (const std::string& source : sources.OrphanMetas()) {
    if (adopters.contains(MetaPath(source))) continue;
    const absl::StatusOr<FileStat> stat = Stat(project.Absolute(source));
    if (stat.ok() && !stat->exists() &&
        Stat(project.Absolute(MetaPath(source))).value_or(FileStat{}).kind == FileKind::kRegular)
      metas.push_back(MetaPath(source));
  }
  return metas;
}

absl::StatusOr<std::vector<std::string>> PruneMetas(const Project& project, Catalog& catalog,
                                                    bool dry_run) {
  std::vector<std::string> metas;
  if (GitStateOf(project) > GitState::kDetached) return metas;
  const SourceTable sources(catalog.database());
  const std::vector<Profile> profiles = catalog.Profiles();
  for (const std::string& path : sources.WithGoneParts()) {
    SourceRecord source = sources.Find(path).value_or(SourceRecord{});
    // Otherwise a part may be back without our knowing.
    const bool is_cooked = std::any_of(profiles.begin(), profiles.end(), [&](const Profile& in) {
      const std::optional<LinkRecord> link = LinkTable(catalog.database(), in.id).Find(path);
      return link && link->pending.empty() && !link->failed;
    });
    const FileStat meta = Stat(project.Absolute(MetaPath(path))).value_or(FileStat{});
    if (!is_cooked || source.meta_unwritten || IsReadOnly(meta)) continue;
    metas.push_back(MetaPath(path));
    if (dry_run) continue;
    source.identity.gone_parts = source.identity.gone_nodes = {};
    const absl::Status status = RewriteMeta(
        project, source, [&](std::string_view text) { return WriteMeta(source.identity, text); });
    if (!status.ok())
      return absl::UnavailableError(
          Cat("cannot prune ", metas.back(), ": ", std::string(status.message())));
  }
  return metas;
}

std::vector<std::string> FindUnmanagedSources(const Project& project, Catalog& catalog) {
  const SourceTable sources(catalog.database());
  std::vector<std::string> paths = sources.Present();
  std::erase_if(paths, [&](const std::string& path) {
    const std::optional<SourceRecord> source = sources.Find(path);
    // A document that cannot be read may hold its GUID for all we know.
    const Kind* kind = source ? project.kinds().Named(source->importer) : nullptr;
    const bool is_untold = kind != nullptr && kind->may_hold_guid && source->identity.guid.empty();
    return !source || source->own_guid || is_untold || !source->meta_hash.empty() ||
           !source->meta_from.empty();
  });
  return paths;
}

}  // namespace content
