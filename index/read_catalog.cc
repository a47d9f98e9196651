#include "index/read_catalog.h"

#include "base/status.h"
#include "base/text.h"
#include "index/catalog.h"

namespace content {

absl::StatusOr<std::unique_ptr<Database>> CatalogReaders::Borrow() {
  std::unique_ptr<Database> database;
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    database = std::move(idle_.back());
    idle_.pop_back();
  }
  if (database == nullptr) {
    ASSIGN_OR_RETURN(database, Database::Open(path_, false));
    database->Execute("PRAGMA cache_size = -8192");
    if (database->One<std::string>("SELECT value FROM properties WHERE name = 'history'") !=
            Serialize(history_) &&
        !absl::IsDataLoss(database->status())) {
      return absl::UnavailableError(
          "the catalog is being rebuilt; ask again for the newest generation");
    }
  }
  database->Run("BEGIN");
  return database;
}

void CatalogReaders::GiveBack(std::unique_ptr<Database> database) {
  constexpr size_t kMostIdle = 8;
  database->Run("COMMIT");
  const std::lock_guard lock(mutex_);
  if (database->status().ok() && idle_.size() < kMostIdle) idle_.push_back(std::move(database));
}

absl::Status CatalogReaders::StatusOf(const Database& database) const {
  absl::Status status = Catalog::Diagnose(path_, database.status());
  if (!absl::IsDataLoss(status)) return status;
  Catalog::MarkDamaged(path_);
  return absl::UnavailableError(
      Cat(std::string(status.message()), "; contentctl cook rebuilds it"));
}

absl::Status CatalogReaders::Read(const std::function<void(Database&)>& read) {
  ASSIGN_OR_RETURN(std::unique_ptr<Database> database, Borrow());
  read(*database);
  absl::Status status = StatusOf(*database);
  GiveBack(std::move(database));
  return status;
}

absl::StatusOr<ReadCatalog> CatalogReaders::Begin() {
  ASSIGN_OR_RETURN(std::unique_ptr<Database> borrowed, Borrow());
  // A transaction takes its view at its first read.
  borrowed->Run("SELECT 1 FROM profiles");
  const std::shared_ptr<Database> database(borrowed.release(),
                                           [self = shared_from_this()](Database* lent) {
                                             self->GiveBack(std::unique_ptr<Database>(lent));
                                           });
  return [this, database](const std::function<void(Database&)>& read) {
    read(*database);
    return StatusOf(*database);
  };
}

}  // namespace content
