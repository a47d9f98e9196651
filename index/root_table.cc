#include "index/root_table.h"

// In every query ?1 is the profile and ?2 the generation.
#define ALIVE "profile = ?1 AND born <= ?2 AND died > ?2"
#define NOT_DEAD "died = 9223372036854775807"
#define ASSETS(index) "SELECT * FROM assets INDEXED BY " index " WHERE " ALIVE " AND "
#define ROWS(index)                                                                         \
  "SELECT number, identity, users, kind, start, size, hash, usage, stride, width, height, " \
  "layers, mips, format FROM resources INDEXED BY " index " WHERE " ALIVE " AND "

// The keys one step from `from`, and the assets of the keys in `reached`.
#define NEEDED_BY(from)                                                                       \
  "SELECT target FROM " from                                                                  \
  " r CROSS JOIN assets a INDEXED BY assets_by_key CROSS JOIN edges WHERE a.key = r.key AND " \
  "asset = id AND " ALIVE
#define NEEDING(from)       \
  "SELECT a.key FROM " from \
  " r CROSS JOIN edges CROSS JOIN assets a WHERE target = r.key AND id = asset AND " ALIVE
#define REACHED                                                                                  \
  " SELECT a.* FROM reached r CROSS JOIN assets a INDEXED BY assets_by_key WHERE a.key = r.key " \
  "AND a.key != ?3 AND " ALIVE " ORDER BY path"
#define DIRECT(step) "WITH reached(key) AS (" step("(SELECT ?3 AS key)") ")" REACHED
#define TRANSITIVE(step) \
  "WITH RECURSIVE reached(key) AS (SELECT ?3 UNION " step("reached") ")" REACHED

namespace content {
namespace {

bool IsIntact(Database& database, std::string_view descriptor, const Sha256Digest& digest) {
  if (Sha256(descriptor) == digest) return true;
  database.FailAsDamaged("a descriptor is not as it was stored");
  return false;
}

}  // namespace

std::string RootTable::State() const {
  return db_.One<std::string>("SELECT root FROM profiles WHERE id = ?", profile_).value_or("");
}

void RootTable::SetState(std::string_view state) {
  db_.Run("UPDATE profiles SET root = ?2 WHERE id = ?1 AND root IS NOT ?2", profile_,
          SqlBlob{state});
}

std::optional<AssetRecord> RootTable::Find(const AssetKey& key) const {
  return db_.One<AssetRecord>(ASSETS("assets_by_key") "key = ?3", profile_, at_, key);
}

std::optional<AssetRecord> RootTable::Find(Guid guid) const {
  return db_.One<AssetRecord>(ASSETS("assets_by_guid") "guid = ?3 ORDER BY orphan, stale", profile_,
                              at_, guid);
}

Guid RootTable::LastGuidOf(const AssetKey& key) const {
  return db_
      .One<Guid>(
          "SELECT guid FROM assets INDEXED BY assets_by_key WHERE key = ? AND profile = ? ORDER BY "
          "died DESC",
          key, profile_)
      .value_or(Guid{});
}

std::optional<AssetRecord> RootTable::LastWith(Guid guid) const {
  return db_.One<AssetRecord>(
      "SELECT * FROM assets INDEXED BY assets_by_guid WHERE guid = ? AND profile = ? ORDER BY died "
      "DESC",
      guid, profile_);
}

std::vector<AssetRecord> RootTable::OfSource(std::string_view source) const {
  return db_.All<AssetRecord>(ASSETS("assets_by_source") "source = ?3", profile_, at_, source);
}

std::vector<AssetRecord> RootTable::From(std::string_view path, size_t limit) const {
  return db_.All<AssetRecord>(ASSETS("assets_by_path") "path >= ?3 ORDER BY path LIMIT ?4",
                              profile_, at_, path, limit);
}

std::vector<AssetRecord> RootTable::Closure(const AssetKey& key, bool reverse, bool direct) const {
  static constexpr const char* kQueries[2][2] = {{TRANSITIVE(NEEDED_BY), DIRECT(NEEDED_BY)},
                                                 {TRANSITIVE(NEEDING), DIRECT(NEEDING)}};
  return db_.All<AssetRecord>(kQueries[reverse ? 1 : 0][direct ? 1 : 0], profile_, at_, key);
}

std::optional<std::string> RootTable::Descriptor(const AssetRecord& asset) const {
  auto bytes = db_.One<std::string>("SELECT bytes FROM descriptors WHERE asset = ?", asset.id);
  if (!IsIntact(db_, bytes ? *bytes : std::string_view(), asset.digest)) bytes.reset();
  return bytes;
}

std::optional<DescribedAsset> RootTable::Describe(const AssetKey& key) const {
  auto asset = db_.One<DescribedAsset>(
      "SELECT path, type, guid, source, stale, digest, bytes FROM assets INDEXED BY assets_by_key "
      "LEFT JOIN descriptors ON asset = id WHERE " ALIVE " AND key = ?3",
      profile_, at_, key);
  if (asset && !IsIntact(db_, asset->descriptor, asset->digest)) asset.reset();
  return asset;
}

std::vector<AssetRecord> RootTable::BornSince(Generation since) const {
  return db_.All<AssetRecord>(ASSETS("assets_by_touch") "touched > ?3 AND born > ?3 ORDER BY path",
                              profile_, at_, since);
}

std::vector<AssetRecord> RootTable::RemovedSince(Generation since) const {
  return db_.All<AssetRecord>(
      "SELECT * FROM assets gone INDEXED BY assets_by_death WHERE profile = ?1 AND died > ?3 AND "
      "died <= ?2 AND born <= ?3 AND NOT EXISTS (" ASSETS(
          "assets_by_key") "key = gone.key) ORDER BY path",
      profile_, at_, since);
}

void RootTable::ForEachTouched(Generation since,
                               const std::function<void(AssetRecord&)>& visit) const {
  db_.Each(visit, ASSETS("assets_by_touch") "touched > ?3", profile_, at_, since);
}

void RootTable::ForEachIdentity(const std::function<void(AssetIdentity&)>& visit) const {
  db_.Each(visit, "SELECT key, guid, type FROM assets NOT INDEXED WHERE " ALIVE, profile_, at_);
}

std::optional<AssetRecord> RootTable::AtSlot(uint32_t slot) const {
  return db_.One<AssetRecord>(
      "SELECT * FROM assets INDEXED BY assets_by_death WHERE profile = ? AND " NOT_DEAD
      " AND slot = ?",
      profile_, slot);
}

std::vector<AssetRecord> RootTable::Orphans() const {
  return db_.All<AssetRecord>(ASSETS("assets_orphaned") "orphan", profile_, at_);
}

bool RootTable::HasOwnedDependant(const AssetKey& key) const {
  return db_
      .One<int>(
          "SELECT 1 FROM edges CROSS JOIN assets WHERE target = ?3 AND id = asset AND NOT orphan "
          "AND " ALIVE,
          profile_, at_, key)
      .has_value();
}

int64_t RootTable::Add(AssetRecord asset, std::string_view descriptor,
                       const std::vector<AssetHandle>& needs) {
  asset.born = asset.touched = at_;
  asset.died = kForever;
  asset.profile = profile_;
  db_.Run(
      "INSERT OR FAIL INTO assets VALUES (NULLIF(?1, ?1),?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,CAST(? "
      "AS BLOB))",
      asset);
  const int64_t id = db_.last_row_id();
  db_.Run("INSERT OR FAIL INTO descriptors VALUES (?, ?)", id, SqlBlob{descriptor});
  for (const AssetHandle& handle : needs)
    db_.Run("INSERT OR FAIL INTO edges VALUES (?, ?)", id, handle.key);
  return id;
}

void RootTable::SetOwner(const AssetRecord& asset) {
  db_.Run(
      "UPDATE assets SET guid = ?, source = ?, is_main = ?, stale = ?, orphan = ?, exports = ? "
      "WHERE id = ?",
      asset.guid, asset.source, asset.is_main, asset.stale, asset.orphan, SqlBlob{asset.exports},
      asset.id);
}

void RootTable::SetPlace(const AssetRecord& asset) {
  db_.Run("UPDATE assets SET slot = ?, strings = ?, touched = ? WHERE id = ?", asset.slot,
          asset.strings, at_, asset.id);
}

void RootTable::Kill(const AssetRecord& asset) {
  db_.Run("UPDATE assets SET died = ?, orphan = 0 WHERE id = ?", at_, asset.id);
}

std::optional<RowRecord> RootTable::FindRow(const RowId& id) const {
  return db_.One<RowRecord>(ROWS("resources_by_number") "kind = ?3 AND number = ?4", profile_, at_,
                            id);
}

std::optional<RowRecord> RootTable::FindRow(const Hash128& identity) const {
  return db_.One<RowRecord>(ROWS("resources_by_identity") "identity = ?3", profile_, at_, identity);
}

std::vector<RowRecord> RootTable::AllRows(ResourceKind kind) const {
  std::vector<RowRecord> rows;
  ForEachRow(kind, [&](const RowRecord& row) { rows.push_back(row); });
  return rows;
}

void RootTable::ForEachRow(ResourceKind kind, const std::function<void(RowRecord&)>& visit) const {
  db_.Each(visit, ROWS("resources_by_number") "kind = ?3 ORDER BY number", profile_, at_, kind);
}

std::vector<RowId> RootTable::RowsChangedSince(Generation since) const {
  return db_.All<RowId>(
      "SELECT kind, number FROM resources INDEXED BY resources_by_birth WHERE profile = ?1 AND "
      "born > ?2 UNION SELECT kind, number FROM resources INDEXED BY resources_by_death WHERE "
      "profile = ?1 AND died > ?2 AND died < 9223372036854775807",
      profile_, since);
}

void RootTable::AddRow(const RowRecord& row) {
  db_.Run("INSERT OR FAIL INTO resources VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)", profile_, row,
          at_, kForever);
}

void RootTable::SetUsers(const RowRecord& row) {
  db_.Run(
      "UPDATE resources INDEXED BY resources_by_number SET users = ? WHERE profile = ? AND kind = "
      "? AND number = ? AND " NOT_DEAD,
      row.users, profile_, row.id());
}

void RootTable::KillRow(const RowId& id) {
  db_.Run(
      "UPDATE resources INDEXED BY resources_by_number SET died = ?2 WHERE profile = ?1 AND kind = "
      "?3 AND number = ?4 AND " NOT_DEAD,
      profile_, at_, id);
}

void RootTable::FreeRow(const RowId& id) {
  db_.Run("INSERT OR FAIL INTO free_resources VALUES (?,?,?)", profile_, id);
}

std::optional<uint32_t> RootTable::TakeFreeRow(ResourceKind kind) {
  const auto index = db_.One<uint32_t>(
      "SELECT number FROM free_resources WHERE profile = ? AND kind = ? ORDER BY number LIMIT 1",
      profile_, kind);
  if (index)
    db_.Run("DELETE FROM free_resources WHERE profile = ? AND kind = ? AND number = ?", profile_,
            kind, *index);
  return index;
}

void RootTable::KillEverything() {
  db_.Run("UPDATE assets SET died = ?2, orphan = 0 WHERE profile = ?1 AND " NOT_DEAD, profile_,
          at_);
  db_.Run("UPDATE resources SET died = ?2 WHERE profile = ?1 AND " NOT_DEAD, profile_, at_);
  db_.Run("DELETE FROM free_resources WHERE profile = ?", profile_);
}

void RootTable::DropBodies(Generation after, Generation until) {
  for (const int64_t id : db_.All<int64_t>("SELECT id FROM assets INDEXED BY assets_by_death WHERE "
                                           "profile = ? AND died > ? AND died <= ?",
                                           profile_, after, until)) {
    db_.Run("DELETE FROM descriptors WHERE asset = ?", id);
    db_.Run("DELETE FROM edges WHERE asset = ?", id);
  }
}

void RootTable::DropHistory(Generation until) {
  db_.Run("DELETE FROM assets INDEXED BY assets_by_death WHERE profile = ? AND died <= ?", profile_,
          until);
  db_.Run(
      "DELETE FROM resources INDEXED BY resources_by_death WHERE profile = ? AND died <= ? AND "
      "died < 9223372036854775807",
      profile_, until);
}

}  // namespace content
