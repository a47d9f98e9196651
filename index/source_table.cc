#include "index/source_table.h"

#include <algorithm>

#include "base/path.h"

#define SELECT_SUMMARY                                                                     \
  "SELECT path, state, importer, settings, hash, own_guid, guid, name, meta_diagnostics, " \
  "guid_diagnostics, name_diagnostics FROM sources "

namespace content {
namespace {

struct Adopter {
  std::string meta;
  std::string source;

  void Fields(auto& f) { f(meta, source); }
};

}  // namespace

Diagnostics SourceRecord::diagnostics() const {
  Diagnostics all = meta_diagnostics;
  all.insert(all.end(), guid_diagnostics.begin(), guid_diagnostics.end());
  all.insert(all.end(), name_diagnostics.begin(), name_diagnostics.end());
  return all;
}

std::optional<SourceRecord> SourceTable::Find(std::string_view path) const {
  return db_.One<SourceRecord>("SELECT * FROM sources WHERE path = ?", path);
}

std::optional<SourceSummary> SourceTable::Summary(std::string_view path) const {
  return db_.One<SourceSummary>(SELECT_SUMMARY "WHERE path = ?", path);
}

std::optional<SourceSummary> SourceTable::Named(std::string_view family,
                                                std::string_view name) const {
  return db_.One<SourceSummary>(SELECT_SUMMARY "WHERE family = ? AND state = 0 AND name = ?",
                                family, name);
}

void SourceTable::Put(const SourceRecord& source) {
  db_.Run(
      "REPLACE INTO sources VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,"
      "?,?,?,?,?,?,?,?,?,?,?,?)",
      source);
}

void SourceTable::PutIdentity(const SourceRecord& source) {
  db_.Run(
      "UPDATE OR FAIL sources SET (guid, suffix, parts, nodes, gone_parts, gone_nodes, "
      "earlier_names, "
      "seen_parts, seen_nodes, meta_unwritten) = (?,?,?,?,?,?,?,?,?,?) WHERE path = ?",
      source.identity, source.seen_parts, source.seen_nodes, source.meta_unwritten, source.path);
}

void SourceTable::PutMetaState(const SourceRecord& source) {
  db_.Run(
      "UPDATE OR FAIL sources SET (meta_hash, meta_suffix, meta_from, meta_unwritten, meta_error, "
      "meta_wait) = (?,?,?,?,?,?) WHERE path = ?",
      source.meta_hash, source.meta_suffix, source.meta_from, source.meta_unwritten,
      source.meta_error, source.meta_wait, source.path);
}

void SourceTable::PutName(const SourceRecord& source) {
  db_.Run(
      "UPDATE OR FAIL sources SET (name, suffix, meta_unwritten, has_diagnostics, "
      "name_diagnostics) = "
      "(?,?,?,?,?) WHERE path = ?",
      source.name, source.identity.suffix, source.meta_unwritten, !source.diagnostics().empty(),
      source.name_diagnostics, source.path);
}

void SourceTable::Erase(std::string_view path) {
  db_.Run("DELETE FROM sources WHERE path = ?", path);
}

void SourceTable::MarkChanged(std::string_view path, std::string_view reason) {
  db_.Run(
      "INSERT OR FAIL INTO sources (path, state, changed) VALUES (?1, ?2, ?3) ON CONFLICT DO "
      "UPDATE SET "
      "changed = ?3 WHERE changed = ''",
      path, SourceState::kDeparted, reason);
}

std::vector<std::string> SourceTable::Present() const {
  return db_.All<std::string>("SELECT path FROM sources WHERE state = 0");
}

std::vector<std::string> SourceTable::Changed() const {
  return db_.All<std::string>(
      "SELECT path FROM sources INDEXED BY sources_changed WHERE changed != '' ORDER BY path");
}

std::vector<std::string> SourceTable::OrphanMetas() const {
  return db_.All<std::string>(
      "SELECT path FROM sources INDEXED BY sources_absent WHERE state != 0 AND state = ?",
      SourceState::kOnlyMeta);
}

std::vector<std::string> SourceTable::WithUnwrittenMeta(bool also_waiting) const {
  if (also_waiting)
    return db_.All<std::string>(
        "SELECT path FROM sources INDEXED BY sources_unwritten WHERE meta_unwritten");
  return db_.All<std::string>(
      "SELECT path FROM sources INDEXED BY sources_unwritten WHERE meta_unwritten AND meta_error = "
      "'' AND meta_wait IS NOT ?",
      MetaWait::kForCook);
}

std::map<std::string, std::string> SourceTable::Adopters() const {
  std::map<std::string, std::string> adopters;
  for (const Adopter& row : db_.All<Adopter>("SELECT meta_from, path FROM sources INDEXED BY "
                                             "sources_adopting WHERE meta_from != ''"))
    adopters[row.meta] = row.source;
  return adopters;
}

std::vector<std::string> SourceTable::SetAside() const {
  return db_.All<std::string>(
      "SELECT path FROM sources INDEXED BY sources_set_aside WHERE is_set_aside ORDER BY path");
}

std::vector<std::string> SourceTable::JustLeft() const {
  return db_.All<std::string>(
      "SELECT path FROM sources INDEXED BY sources_just_left WHERE just_left");
}

std::vector<std::string> SourceTable::WithGoneParts() const {
  return db_.All<std::string>(
      "SELECT path FROM sources WHERE state = 0 AND (length(gone_parts) > length(?1) OR "
      "length(gone_nodes) > length(?1))",
      GuidsByName());
}

std::vector<std::string> SourceTable::WithMetaTrouble() const {
  return db_.All<std::string>(
      "SELECT path FROM sources INDEXED BY sources_unwritten WHERE meta_unwritten AND meta_error > "
      "'' UNION ALL SELECT path FROM sources INDEXED BY sources_with_diagnostics WHERE "
      "has_diagnostics AND length(guid_diagnostics) > length(?)",
      Diagnostics());
}

bool SourceTable::HasAbsent() const {
  return db_.One<int>("SELECT 1 FROM sources INDEXED BY sources_absent WHERE state != 0")
      .has_value();
}

std::vector<std::string> SourceTable::WithFileName(std::string_view folded,
                                                   SourceState state) const {
  return db_.All<std::string>("SELECT path FROM sources WHERE file_name = ? AND state = ?", folded,
                              state);
}

std::vector<SourceRecord> SourceTable::WithDiagnostics() const {
  return db_.All<SourceRecord>(
      "SELECT * FROM sources INDEXED BY sources_with_diagnostics WHERE has_diagnostics");
}

std::vector<std::string> SourceTable::InFamiliesBelow(std::string_view folder) const {
  return db_.All<std::string>(
      "SELECT path FROM sources WHERE family > ?1 || '/' AND family < ?1 || '0' AND state = 0",
      folder);
}

std::vector<SourceRecord> SourceTable::InFamily(std::string_view family) const {
  return db_.All<SourceRecord>("SELECT * FROM sources WHERE family = ? AND state = 0", family);
}

std::vector<SourceRecord> SourceTable::Absent() const {
  return db_.All<SourceRecord>("SELECT * FROM sources INDEXED BY sources_absent WHERE state != 0");
}

std::vector<SourceRecord> SourceTable::AbsentWithHash(const Hash128& hash) const {
  return db_.All<SourceRecord>(
      "SELECT * FROM sources INDEXED BY sources_absent WHERE state != 0 AND hash = ?", hash);
}

std::vector<SourceRecord> SourceTable::NewWithHash(const Hash128& hash, int64_t after) const {
  return db_.All<SourceRecord>(
      "SELECT * FROM sources INDEXED BY sources_arrived WHERE arrived_at > 0 AND hash = ? AND "
      "arrived_at > ? AND has_new_guids AND state = 0",
      hash, after);
}

std::vector<Hash128> SourceTable::SharedHashes() const {
  std::vector<Hash128> hashes = db_.All<Hash128>(
      "SELECT hash FROM sources WHERE state = 0 GROUP BY hash HAVING count(*) > 1");
  std::sort(hashes.begin(), hashes.end());
  return hashes;
}

std::vector<SourceRecord> SourceTable::WithStem(std::string_view stem) const {
  std::vector<SourceRecord> sources = db_.All<SourceRecord>(
      "SELECT * FROM sources WHERE path > ?1 || '.' AND path < ?1 || '/'", stem);
  std::erase_if(sources,
                [&](const SourceRecord& source) { return WithoutExtension(source.path) != stem; });
  return sources;
}

void SourceTable::ForgetDeparted(int64_t before) {
  db_.Run(
      "DELETE FROM sources INDEXED BY sources_absent WHERE state != 0 AND state = ? AND changed "
      "= '' AND absent_since < ?",
      SourceState::kDeparted, before);
}

bool SourceTable::IsTaken(Guid guid) const {
  return db_.One<int>("SELECT 1 FROM guids WHERE guid = ?", guid).has_value();
}

std::vector<std::string> SourceTable::HoldersOf(Guid guid) const {
  return db_.All<std::string>("SELECT source FROM guids WHERE guid = ? ORDER BY source", guid);
}

std::set<Guid> SourceTable::SetGuids(std::string_view source, const std::set<Guid>& guids) {
  std::set<Guid> changed = guids;
  for (const Guid held : db_.All<Guid>("SELECT guid FROM guids WHERE source = ?", source)) {
    if (changed.erase(held) == 0) changed.insert(held);
  }
  for (const Guid guid : changed)
    db_.Run(guids.contains(guid) ? "INSERT OR FAIL INTO guids VALUES (?, ?, 0)"
                                 : "DELETE FROM guids WHERE guid = ? AND source = ?",
            guid, source);
  return changed;
}

std::vector<GuidConflict> SourceTable::ConflictsOf(std::string_view source) const {
  return db_.All<GuidConflict>(
      "SELECT b.guid, b.source, b.owned FROM guids a CROSS JOIN guids b WHERE a.source = ?1 AND "
      "b.guid = a.guid AND b.source != ?1 ORDER BY b.source, b.guid",
      source);
}

void SourceTable::OwnUncontested(std::string_view source) {
  db_.Run(
      "UPDATE guids SET owned = 1 WHERE source = ?1 AND NOT owned AND NOT EXISTS (SELECT 1 FROM "
      "guids b WHERE b.guid = guids.guid AND b.source != ?1)",
      source);
}

}  // namespace content
