#include "index/migrations.h"

#include <iterator>

#include "base/status.h"
#include "index/from_version_1.h"
#include "index/schema.h"

namespace content {

bool NeedsMigration(const std::string& path) {
  const auto database = Database::Open(path, false);
  const int version = database.ok() ? (*database)->One<int>("PRAGMA user_version").value_or(0) : 0;
  return version > 0 && version < kCatalogVersion;
}

absl::Status CopyCatalog(const std::string& from, const std::string& to) {
  ASSIGN_OR_RETURN(const auto database, Database::Open(from, false));
  database->Run("VACUUM INTO ?", to);
  return database->status();
}

void MigrateFrom(int from, Database& database) {
  constexpr void (*kSteps[])(Database&) = {MigrateFromVersion1};
  static_assert(std::size(kSteps) + 1 == kCatalogVersion);
  CHECK(from >= 1 && from < kCatalogVersion);
  kSteps[from - 1](database);
}

}  // namespace content
