// Turns what the scan saw into sources with settings, GUIDs and names.

#ifndef CONTENT_COOKER_IDENTITY_ASSIGN_IDENTITY_H_
#define CONTENT_COOKER_IDENTITY_ASSIGN_IDENTITY_H_

#include <map>
#include <set>
#include <string>
#include <vector>

#include "cooker/project/project.h"
#include "index/catalog.h"

namespace content {

// What link must hear of.
struct IdentityChanges {
  std::map<std::string, std::string> sources;  // Added, changed, moved or removed, with the reason.
  std::set<std::string> arrived_or_left;  // Also those that others can read again, or no longer.
  std::set<std::string> redefined;        // What others read of their records has changed.
  std::set<std::string> names;            // Virtual paths that were taken or given up.
  std::set<Guid> guids;                   // That were taken or given up.
  std::vector<std::string> wrote;         // Files that this changed.
};

// Looks at every source that is marked as changed. Without `may_write` it changes no file.
IdentityChanges AssignIdentity(const Project& project, Catalog& catalog, bool may_write);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_ASSIGN_IDENTITY_H_
