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

class Catalog {
 public:
  // Creates it if need be. Fails with DataLoss when it is plainly damaged.
  static absl::StatusOr<std::unique_ptr<Catalog>> Open(const std::string& path);

  // An empty one that leaves nothing on disk.
  static absl::StatusOr<std::unique_ptr<Catalog>> OpenInMemory();
  static absl::Status Destroy(const std::string& path);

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
};

}  // namespace content

#endif  // CONTENT_INDEX_CATALOG_H_
