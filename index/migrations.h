#ifndef CONTENT_INDEX_MIGRATIONS_H_
#define CONTENT_INDEX_MIGRATIONS_H_

#include "index/database.h"

namespace content {

// Whether opening the catalog at `path` would migrate it.
bool NeedsMigration(const std::string& path);
absl::Status CopyCatalog(const std::string& from, const std::string& to);

// Takes a catalog of schema version `from` to the next, within the open transaction.
void MigrateFrom(int from, Database& database);

}  // namespace content

#endif  // CONTENT_INDEX_MIGRATIONS_H_
