#ifndef CONTENT_COOKER_IDENTITY_DUPLICATES_H_
#define CONTENT_COOKER_IDENTITY_DUPLICATES_H_

#include <set>
#include <string>

#include "cooker/identity/identity_pass.h"

namespace content {

// Deals with GUIDs that any of `claimants` shares with another source. The one that git has it for
// keeps a GUID, or else the one that had it first, and a copy gets new ones. Where there is no
// telling, or the copy's meta cannot be rewritten, both get an error: just what a cook with no
// catalog would say.
void ResolveDuplicates(IdentityPass& pass, std::set<std::string> claimants);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_DUPLICATES_H_
