#include "index/catalog.h"

#include <random>

#include "base/file_system.h"
#include "base/status.h"
#include "base/text.h"
#include "index/migrations.h"
#include "index/schema.h"

namespace content {
namespace {

std::string StampPath(const std::string& path) { return path + ".closed"; }

std::string StampOf(const std::string& path) {
  const FileStat stat = Stat(path).value_or(FileStat{});
  return Cat(stat.inode, " ", stat.size, " ", stat.mtime_ns, " ",
             Exists(path + "-wal") ? "open" : "closed");
}

}  // namespace

std::string DescribeSchema(Database& database) {
  return Join(database.All<std::string>(
                  "SELECT m.name || ' ' || c.cid || ' ' || c.name || ' ' || c.type || ' ' || c.pk "
                  "FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type = 'table' AND "
                  "m.name NOT LIKE 'sqlite_%' UNION ALL SELECT m.name || ' ' || c.seqno || ' ' || "
                  "c.name FROM sqlite_master m, pragma_index_info(m.name) c WHERE m.type = 'index' "
                  "AND m.name NOT LIKE 'sqlite_%' ORDER BY 1"),
              "\n");
}

absl::Status Catalog::Diagnose(const std::string& path, absl::Status failure) {
  if (!absl::IsInternal(failure)) return failure;
  const absl::StatusOr<std::unique_ptr<Database>> found = Database::Open(path, false);
  const absl::StatusOr<std::unique_ptr<Catalog>> fresh = OpenInMemory();
  if (!found.ok() || !fresh.ok()) return failure;
  Database& database = **found;
  const bool is_current = database.One<int>("PRAGMA user_version") == kCatalogVersion;
  const bool differs =
      database.One<std::string>("PRAGMA integrity_check(1)") != "ok" ||
      (is_current && DescribeSchema(database) != DescribeSchema((*fresh)->database()));
  if (absl::IsDataLoss(database.status())) return database.status();
  return differs && database.status().ok()
             ? absl::DataLossError("the catalog is damaged, or its tables were changed")
             : failure;
}

absl::StatusOr<std::unique_ptr<Catalog>> Catalog::Open(const std::string& path) {
  if (IsMarkedDamaged(path)) return absl::DataLossError("a reader found the catalog damaged");
  return Open(path, ReadFile(StampPath(path)).value_or("") != StampOf(path));
}

absl::StatusOr<std::unique_ptr<Catalog>> Catalog::OpenInMemory() { return Open(":memory:", false); }

absl::StatusOr<std::unique_ptr<Catalog>> Catalog::Open(const std::string& path, bool check) {
  ASSIGN_OR_RETURN(std::unique_ptr<Database> database, Database::Open(path, true));
  const int version = database->One<int>("PRAGMA user_version").value_or(0);
  if (version > kCatalogVersion) {
    return absl::FailedPreconditionError(Cat(path, " has schema version ", version,
                                             ", and this contentd knows ", kCatalogVersion,
                                             "; upgrade contentd, or delete the file"));
  }

  database->Execute(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -32768; PRAGMA "
      "journal_size_limit = 8388608; PRAGMA temp_store = MEMORY; PRAGMA secure_delete = OFF; "
      "BEGIN");
  std::unique_ptr<Catalog> catalog(new Catalog(std::move(database)));
  catalog->checked_ = !check || version == 0;
  if (version == kCatalogVersion) {
    RETURN_IF_ERROR(catalog->status());
    return catalog;
  }
  if (version <= 0) {
    catalog->is_new_ = true;
    std::random_device random;
    catalog->database().Execute(kCatalogSchema);
    catalog->SetProperty("history", Serialize(uint32_t{random()} | 1U, uint32_t{random()}));
  }
  for (int from = version; from > 0 && from < kCatalogVersion; ++from)
    MigrateFrom(from, catalog->database());
  catalog->database().Execute(Cat("PRAGMA user_version = ", kCatalogVersion).c_str());
  // Readers' connections see only what is committed, and a new catalog has nothing for them yet.
  RETURN_IF_ERROR(version > 0 ? catalog->Commit() : catalog->status());
  return catalog;
}

void Catalog::SetCacheSize(int megabytes) {
  database_->Execute(Cat("PRAGMA cache_size = -", megabytes * 1024).c_str());
}

absl::Status Catalog::CheckIntegrity() {
  if (!std::exchange(checked_, true) &&
      database_->One<std::string>("PRAGMA integrity_check(1)") != "ok")
    database_->FailAsDamaged("it fails SQLite's integrity check");
  return status();
}

absl::Status Catalog::Destroy(const std::string& path) {
  for (const char* suffix : {".closed", "-wal", "-shm", "", ".damaged"})
    RETURN_IF_ERROR(RemoveFile(path + suffix));
  return absl::OkStatus();
}

void Catalog::MarkDamaged(const std::string& path) {
  WriteFile(path + ".damaged", "").IgnoreError();
}

bool Catalog::IsMarkedDamaged(const std::string& path) { return Exists(path + ".damaged"); }

void Catalog::MarkCleanlyClosed(const std::string& path) {
  if (!Exists(path + "-wal")) WriteFile(StampPath(path), StampOf(path)).IgnoreError();
}

absl::Status Catalog::Commit() {
  database_->Run("COMMIT");
  database_->Run("BEGIN");
  is_new_ &= !status().ok();
  committed_changes_ = database_->change_count();
  return status();
}

uint64_t Catalog::history() { return Deserialize<uint64_t>(Property("history")).value_or(0); }

std::string PropertyOf(Database& database, std::string_view name) {
  return database.One<std::string>("SELECT value FROM properties WHERE name = ?", name)
      .value_or("");
}

std::string Catalog::Property(std::string_view name) { return PropertyOf(*database_, name); }

void Catalog::SetProperty(std::string_view name, std::string_view value) {
  if (Property(name) != value)
    database_->Run("REPLACE INTO properties VALUES (?, ?)", name, SqlBlob{value});
}

std::vector<Profile> Catalog::Profiles() {
  return database_->All<Profile>("SELECT id, name FROM profiles ORDER BY id");
}

ProfileId Catalog::AddProfile(std::string_view name) {
  database_->Run("INSERT INTO profiles (name) VALUES (?)", name);
  return database_->last_row_id();
}

}  // namespace content
