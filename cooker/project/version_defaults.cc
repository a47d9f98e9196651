#include "cooker/project/version_defaults.h"

namespace content {

const std::vector<VersionDefault>& VersionDefaults() {
  // The first column is what the first release did, and never changes. A row is such as
  //   {"severity.some-code", {R"("note")", R"("warning")"}},
  static const auto* const table = new std::vector<VersionDefault>{};
  return *table;
}

}  // namespace content
