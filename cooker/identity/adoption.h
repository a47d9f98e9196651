// Finding the past of a source that has no meta.

#ifndef CONTENT_COOKER_IDENTITY_ADOPTION_H_
#define CONTENT_COOKER_IDENTITY_ADOPTION_H_

#include <vector>

#include "cooker/project/project.h"
#include "index/source_table.h"

namespace content {

// Gives each of `arrivals` the identity, and the meta to bring along, of the source that it used to
// be: an absent one of the same content; else the one that had its path; else, if each is the only
// one of its file name, a meta without a source. Returns the path that each came from, or "".
std::vector<std::string> Adopt(const Project& project, SourceTable& sources,
                               std::vector<SourceRecord>& arrivals);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_ADOPTION_H_
