// Where a root's bytes go.

#ifndef CONTENT_COOKER_QUERIES_CONTENT_STATS_H_
#define CONTENT_COOKER_QUERIES_CONTENT_STATS_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "container/container.h"
#include "cooker/project/project.h"
#include "index/link_table.h"

namespace content {

struct Tallied {
  std::string name;
  uint64_t assets = 0;
  uint64_t amount = 0;  // Bytes; for an import, microseconds.

  void Fields(auto& f) { f(name, assets, amount); }
};

// Lists are largest first. A payload that several assets share counts once in a sum, for the first.
struct ContentStats {
  Tallied total;
  std::vector<Tallied> types;
  std::vector<Tallied> folders;
  std::vector<Tallied> largest;  // Each with all its payloads.
  uint64_t saved_by_sharing = 0;
  std::vector<Tallied> slowest_imports;
  std::vector<std::string> unreached;  // Main assets of which no scene needs any part.

  void Fields(auto& f) {
    f(total, types, folders, largest, saved_by_sharing, slowest_imports, unreached);
  }
};

inline constexpr size_t kMostListed = 10;

std::vector<Tallied> SlowestImports(Database& database, ProfileId profile);

// All but the slowest imports, which only a catalog knows.
absl::StatusOr<ContentStats> MeasureContent(const Container& content);

// Of a project's own root.
absl::StatusOr<Diagnostics> CheckBudgets(const Project& project, const std::string& profile,
                                         const Container& content);

}  // namespace content

#endif  // CONTENT_COOKER_QUERIES_CONTENT_STATS_H_
