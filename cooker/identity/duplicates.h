#ifndef CONTENT_COOKER_IDENTITY_DUPLICATES_H_
#define CONTENT_COOKER_IDENTITY_DUPLICATES_H_

#include <set>
#include <string>

#include "cooker/identity/assign_identity.h"

namespace content {

// Deals with GUIDs that any of `claimants` shares with another source. The one that had a GUID
// first keeps it, and a copy gets new ones. Where there is no telling, or the copy's meta cannot be
// rewritten, both get an error: just what a cook with no catalog would say.
void ResolveDuplicates(const Project& project, Catalog& catalog, std::set<std::string> claimants,
                       bool may_write, IdentityChanges& changes);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_DUPLICATES_H_
