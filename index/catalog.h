// The project's SQLite catalog, as the cooker writes it. It stores and queries, and decides
// nothing. Work gathers in one transaction until Commit(); destroying the catalog drops it.

#ifndef CONTENT_INDEX_CATALOG_H_
#define CONTENT_INDEX_CATALOG_H_

#include <memory>
#include <string>
#include <vector>

#include "index/database.h"

namespace content {

using ProfileId = int64_t;

struct Profile {
  ProfileId id = 0;
  std::string name;

  void Fields(auto& f) { f(id, name); }
};

// Each table's columns and each index's, as text. Equal for a migrated catalog and a new one.
std::string DescribeSchema(Database& database);

// A migration sets this if the next cook must link every source again. Until then the last
// generation stands as it is.
inline constexpr char kRelinkProperty[] = "relink";

std::string PropertyOf(Database& database, std::string_view name);

class Catalog {
 public:
  // Creates it if need be, or migrates it from an earlier schema and commits that. Fails with
  // DataLoss when it is plainly damaged.
  static absl::StatusOr<std::unique_ptr<Catalog>> Open(const std::string& path);

  // An empty one that leaves nothing on disk.
  static absl::StatusOr<std::unique_ptr<Catalog>> OpenInMemory();
  static absl::Status Destroy(const std::string& path);

  // Makes DataLoss of an Internal failure if the catalog fails SQLite's check, or someone has
  // changed its tables. Otherwise the mistake is ours, and no reason to destroy it.
  static absl::Status Diagnose(const std::string& path, absl::Status failure);

  // Has the next Open() fail with DataLoss, in this process or another.
  static void MarkDamaged(const std::string& path);
  static bool IsMarkedDamaged(const std::string& path);

  // Spares the next user its check. Call after the last connection is closed.
  static void MarkCleanlyClosed(const std::string& path);

  Database& database() { return *database_; }
  const absl::Status& status() const { return database_->status(); }

  // How much of it may be kept in memory; 32 at first.
  void SetCacheSize(int megabytes);

  // Reads all of it, once, unless it was just as its last user left it.
  absl::Status CheckIntegrity();
  bool is_checked() const { return checked_; }

  // Durable when it returns.
  absl::Status Commit();
  // Until its first commit, other connections see no tables in it.
  bool is_new() const { return is_new_; }
  bool has_uncommitted_changes() const { return database_->change_count() != committed_changes_; }

  // Random, and made with the catalog: generations compare only within one history.
  uint64_t history();

  std::string Property(std::string_view name);
  void SetProperty(std::string_view name, std::string_view value);

  std::vector<Profile> Profiles();
  ProfileId AddProfile(std::string_view name);

 private:
  explicit Catalog(std::unique_ptr<Database> database) : database_(std::move(database)) {}
  static absl::StatusOr<std::unique_ptr<Catalog>> Open(const std::string& path, bool check);

  std::unique_ptr<Database> database_;
  bool checked_ = false;
  bool is_new_ = false;
  int64_t committed_changes_ = 0;
};

}  // namespace content

#endif  // CONTENT_INDEX_CATALOG_H_
