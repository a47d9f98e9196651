// Finding the past of a source that has no meta.

#ifndef CONTENT_COOKER_IDENTITY_ADOPTION_H_
#define CONTENT_COOKER_IDENTITY_ADOPTION_H_

#include <vector>

#include "cooker/identity/identity_pass.h"

namespace content {

// Gives each of `arrivals` the identity, and the meta to bring along, of the source that it used to
// be. In order, that is: what git has for its path; an absent source of the same content; one that
// it replaces in another format; the one that had its path; and, if each is the only one of its
// file name, a meta without a source. Returns the path that each came from, or "".
std::vector<std::string> Adopt(IdentityPass& pass, std::vector<SourceRecord>& arrivals);

// `past` is absent.
void Inherit(IdentityPass& pass, const SourceRecord& past, SourceRecord& heir);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_ADOPTION_H_
