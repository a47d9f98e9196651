// What the steps of one pass over the changed sources share.

#ifndef CONTENT_COOKER_IDENTITY_IDENTITY_PASS_H_
#define CONTENT_COOKER_IDENTITY_IDENTITY_PASS_H_

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "cooker/identity/git_files.h"
#include "cooker/project/project.h"
#include "index/catalog.h"

namespace content {

enum class MetaWriter : uint8_t {
  kNobody,
  kWatcher,  // Nobody asked, so it undoes nothing that a person or git did.
  kCook,
};

struct IdentityOptions {
  MetaWriter writer = MetaWriter::kCook;
  // What the catalog, git and the trash remember is not used, and is kept for a later pass.
  bool tree_alone = false;
  bool git_is_busy = false;
  // A source that left later may be in the middle of a save, so nothing takes its place yet.
  int64_t left_before = INT64_MAX;
  // Whether any source names that GUID.
  std::function<bool(Guid)> is_referenced = [](Guid /*guid*/) { return false; };
};

// What link must hear of.
struct IdentityChanges {
  std::map<std::string, std::string> sources;  // Added, changed, moved or removed, with the reason.
  std::set<std::string> arrived_or_left;  // Also those that others can read again, or no longer.
  std::set<std::string> redefined;        // What others read of their records has changed.
  std::set<std::string> names;            // Virtual paths that were taken or given up.
  std::set<Guid> guids;                   // That were taken or given up.
  std::vector<std::string> wrote;         // Files that this changed.
  bool is_unfinished = false;             // A later pass would decide more, with no new change.
};

struct IdentityPass {
  const Project& project;
  Catalog& catalog;
  const IdentityOptions& options;
  SourceTable sources{catalog.database()};
  GitFiles git{project};
  IdentityChanges changes;
};

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_IDENTITY_PASS_H_
