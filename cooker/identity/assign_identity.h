// Turns what the scan saw into sources with settings, GUIDs and names.

#ifndef CONTENT_COOKER_IDENTITY_ASSIGN_IDENTITY_H_
#define CONTENT_COOKER_IDENTITY_ASSIGN_IDENTITY_H_

#include "cooker/identity/identity_pass.h"

namespace content {

// Looks at every source that is marked as changed.
IdentityChanges AssignIdentity(const Project& project, Catalog& catalog,
                               const IdentityOptions& options);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_ASSIGN_IDENTITY_H_
