#include "index/migrations.h"

#include <iterator>

#include "base/status.h"
#include "index/from_version_1.h"
#include "index/schema.h"

namespace content {

void MigrateFrom(int from, Database& database) {
  constexpr void (*kSteps[])(Database&) = {MigrateFromVersion1};
  static_assert(std::size(kSteps) + 1 == kCatalogVersion);
  CHECK(from >= 1 && from < kCatalogVersion);
  kSteps[from - 1](database);
}

}  // namespace content
