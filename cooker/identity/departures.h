// What can be told of a source that is no longer there.

#ifndef CONTENT_COOKER_IDENTITY_DEPARTURES_H_
#define CONTENT_COOKER_IDENTITY_DEPARTURES_H_

#include <string>

#include "cooker/identity/identity_pass.h"

namespace content {

// Its meta, where it was or in the trash; or "".
std::string MetaLeftBy(const Project& project, const SourceRecord& absent);

// False if git may have taken it away, as a checkout or a stash does: then it lives on elsewhere,
// and its GUIDs with it.
bool WasRemovedByAPerson(IdentityPass& pass, const SourceRecord& absent);

// Whether the files at two paths of one stem can be one thing in two formats.
bool AreFormatsOfOneThing(const Project& project, const std::string& a, const std::string& b);

// How many bytes two paths share at their ends.
size_t SharedEnd(std::string_view a, std::string_view b);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_DEPARTURES_H_
