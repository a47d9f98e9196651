#include "cooker/identity/duplicates.h"

#include "base/file_system.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/identity/meta_writer.h"
#include "index/source_table.h"

namespace content {
namespace {

// Whether the source is still on disk as the catalog has it. If not, this may be half of a move.
bool StandsAsRecorded(const Project& project, const SourceRecord& source) {
  return Exists(project.Absolute(source.path)) &&
         HashFile(project.Absolute(MetaPath(source.path))).value_or(Hash128{}) == source.meta_hash;
}

std::set<Guid> GuidsInGit(IdentityPass& pass, GitFiles::Place place, const std::string& source) {
  return AssetGuids(pass.git.MetaOf(place, source).value_or(Meta{}).identity);
}

// The GUIDs that a source with no meta must give up. What is only remembered yields to what a meta
// holds.
std::set<Guid> LostFromMemory(const SourceTable& sources, const SourceRecord& source,
                              const std::vector<GuidConflict>& conflicts) {
  std::set<Guid> lost;
  SourceRecord other;
  for (const GuidConflict& conflict : conflicts) {
    if (conflict.source != other.path)
      other = sources.Find(conflict.source).value_or(SourceRecord{});
    const bool other_is_written =
        other.own_guid || (!other.meta_hash.empty() && !HasErrors(other.meta_diagnostics));
    if (other_is_written || conflict.owns || other.path < source.path) lost.insert(conflict.guid);
  }
  return lost;
}

std::set<Guid> LostFromMeta(IdentityPass& pass, const SourceRecord& source,
                            const std::vector<GuidConflict>& conflicts) {
  if (pass.options.writer == MetaWriter::kNobody || HasErrors(source.meta_diagnostics)) return {};
  std::set<Guid> committed = GuidsInGit(pass, GitFiles::Place::kHead, source.path);
  // A checkout or a merge writes the index a moment before it moves HEAD.
  if (pass.options.writer == MetaWriter::kWatcher)
    committed.merge(GuidsInGit(pass, GitFiles::Place::kIndex, source.path));
  std::set<Guid> lost;
  std::string checked;
  bool stands = false;
  std::set<Guid> committed_there;
  for (const GuidConflict& conflict : conflicts) {
    if (committed.contains(conflict.guid)) continue;
    if (conflict.source != checked) {
      checked = conflict.source;
      const SourceRecord other = pass.sources.Find(checked).value_or(SourceRecord{});
      stands = !other.meta_hash.empty() && StandsAsRecorded(pass.project, other);
      committed_there = GuidsInGit(pass, GitFiles::Place::kHead, checked);
    }
    if (stands && (conflict.owns || committed_there.contains(conflict.guid)))
      lost.insert(conflict.guid);
  }
  return lost;
}

void Reissue(const SourceTable& sources, const std::set<Guid>& lost, SourceRecord& source) {
  const NewGuid new_guid = GuidMaker(source, [&](Guid guid) { return sources.IsTaken(guid); });
  Identity& identity = source.identity;
  if (lost.contains(identity.guid)) {
    identity.guid = new_guid("");
    for (auto& [name, guid] : identity.nodes) guid = new_guid("node " + name);
    identity.gone_parts = identity.gone_nodes = {};
    source.has_new_guids = true;
    // One that has only lost its meta is no new copy, which could take another file's place.
    if (!source.meta_hash.empty() || !source.meta_from.empty()) source.arrived_at = FileClockNow();
  }
  for (auto& [name, guid] : identity.parts) {
    if (lost.contains(guid)) guid = new_guid("part " + name);
  }
  source.seen_parts = source.seen_nodes = {};
  source.meta_unwritten = true;
  if (!source.meta_hash.empty()) source.meta_wait = MetaWait::kNone;
}

// A meta that cannot be read holds no GUID that a cook with no catalog would know of.
Diagnostics DescribeConflicts(const SourceTable& sources, const SourceRecord& source) {
  if (HasErrors(source.meta_diagnostics)) return {};
  for (const GuidConflict& conflict : sources.ConflictsOf(source.path)) {
    const SourceRecord other = sources.Find(conflict.source).value_or(SourceRecord{});
    if (HasErrors(other.meta_diagnostics)) continue;
    const auto holder = [](const SourceRecord& of) {
      return of.own_guid ? of.path : MetaPath(of.path);
    };
    return {
        {Severity::kError, "duplicate-guid", source.path,
         Cat(holder(source), " and ", holder(other), " both hold the GUID ",
             conflict.guid.ToString(),
             source.own_guid || other.own_guid ? "; give the copy another, or take its GUID out"
                                               : "; delete the meta of the one that is a copy")}};
  }
  return {};
}

}  // namespace

void ResolveDuplicates(IdentityPass& pass, std::set<std::string> claimants) {
  SourceTable& sources = pass.sources;
  IdentityChanges& changes = pass.changes;
  for (const std::string& path : std::set(claimants)) {
    for (const GuidConflict& conflict : sources.ConflictsOf(path))
      claimants.insert(conflict.source);
  }
  const auto keep = [&](const SourceRecord& source) {
    sources.Put(source);
    changes.guids.merge(sources.SetGuids(source.path, AssetGuids(source.identity)));
    changes.sources.emplace(source.path, "another source has its GUID, so it got a new one");
  };

  std::vector<SourceRecord> copies;
  for (const std::string& path : claimants) {
    const std::vector<GuidConflict> conflicts = sources.ConflictsOf(path);
    std::optional<SourceRecord> source = conflicts.empty() ? std::nullopt : sources.Find(path);
    if (!source || source->own_guid) continue;
    const std::set<Guid> lost = source->meta_hash.empty()
                                    ? LostFromMemory(sources, *source, conflicts)
                                    : LostFromMeta(pass, *source, conflicts);
    if (lost.empty()) continue;
    Reissue(sources, lost, *source);
    if (source->meta_hash.empty()) {
      keep(*source);
    } else {
      copies.push_back(*std::move(source));
    }
  }
  if (!pass.catalog.status().ok()) return;
  for (std::string& path : WriteMetas(pass.project, copies))
    changes.wrote.push_back(std::move(path));
  for (const SourceRecord& copy : copies) {
    if (!copy.meta_unwritten) keep(copy);
  }

  for (const std::string& path : claimants) {
    sources.OwnUncontested(path);
    std::optional<SourceRecord> source = sources.Find(path);
    if (!source || !source->present()) continue;
    Diagnostics diagnostics = DescribeConflicts(sources, *source);
    if (diagnostics == source->guid_diagnostics) continue;
    source->guid_diagnostics = std::move(diagnostics);
    changes.arrived_or_left.insert(path);
    sources.Put(*source);
    changes.sources.emplace(path, "another source took or gave up its GUID");
  }
}

}  // namespace content
