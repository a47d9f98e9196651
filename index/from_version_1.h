#ifndef CONTENT_INDEX_FROM_VERSION_1_H_
#define CONTENT_INDEX_FROM_VERSION_1_H_

#include "index/database.h"

namespace content {

// Settings become values by name, the last right content.toml becomes text, and a mesh's materials
// move from its source's link to its asset. No source has to be linked again.
void MigrateFromVersion1(Database& database);

}  // namespace content

#endif  // CONTENT_INDEX_FROM_VERSION_1_H_
