// A file that was there before its predecessor left: a copy whose original is then deleted, or the
// same thing in another format.

#ifndef CONTENT_COOKER_IDENTITY_SUCCESSION_H_
#define CONTENT_COOKER_IDENTITY_SUCCESSION_H_

#include <vector>

#include "cooker/identity/identity_pass.h"

namespace content {

// Has a successor of each source that has just left take over its GUIDs, name and settings. Returns
// their records, to be read again.
std::vector<SourceRecord> FindSuccessors(IdentityPass& pass);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_SUCCESSION_H_
