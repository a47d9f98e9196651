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

// The GUIDs that `source` must give up. What is only remembered yields to what a meta holds.
std::set<Guid> LostGuids(const Project& project, const SourceTable& sources,
                         const SourceRecord& source, const std::vector<GuidConflict>& conflicts) {
  std::set<Guid> lost;
  if (source.own_guid) return lost;
  std::string checked;
  bool yields = false;
  for (const GuidConflict& conflict : conflicts) {
    if (conflict.source != checked) {
      checked = conflict.source;
      const SourceRecord other = sources.Find(conflict.source).value_or(SourceRecord{});
      const bool other_is_written =
          other.own_guid || (!other.meta_hash.empty() && !HasErrors(other.meta_diagnostics));
      if (source.meta_hash.empty()) {
        yields = other_is_written || conflict.owns || other.path < source.path;
      } else {
        yields = conflict.owns && !other.meta_hash.empty() && !HasErrors(source.meta_diagnostics) &&
                 StandsAsRecorded(project, other);
      }
    }
    if (yields) lost.insert(conflict.guid);
  }
  return lost;
}

void Reissue(const SourceTable& sources, const std::set<Guid>& lost, SourceRecord& source) {
  const NewGuid new_guid = GuidMaker(source, [&](Guid guid) { return sources.IsTaken(guid); });
  Identity& identity = source.identity;
  if (lost.contains(identity.guid)) {
    identity.guid = new_guid("");
    for (auto& [name, guid] : identity.nodes) guid = new_guid("node " + name);
  }
  for (auto& [name, guid] : identity.parts) {
    if (lost.contains(guid)) guid = new_guid("part " + name);
  }
  source.seen_parts = source.seen_nodes = {};
  source.meta_unwritten = true;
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

void ResolveDuplicates(const Project& project, Catalog& catalog, std::set<std::string> claimants,
                       bool may_write, IdentityChanges& changes) {
  SourceTable sources(catalog.database());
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
    const std::set<Guid> lost =
        source ? LostGuids(project, sources, *source, conflicts) : std::set<Guid>();
    if (lost.empty()) continue;
    Reissue(sources, lost, *source);
    if (source->meta_hash.empty()) {
      keep(*source);
    } else if (may_write) {
      copies.push_back(*std::move(source));
    }
  }
  if (!catalog.status().ok()) return;
  changes.wrote = WriteMetas(project, copies);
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
