#ifndef CONTENT_INDEX_MIGRATIONS_H_
#define CONTENT_INDEX_MIGRATIONS_H_

#include "index/database.h"

namespace content {

// Takes a catalog of schema version `from` to the next, within the open transaction.
void MigrateFrom(int from, Database& database);

}  // namespace content

#endif  // CONTENT_INDEX_MIGRATIONS_H_
