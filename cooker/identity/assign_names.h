// Which source gets which virtual path. The answer depends only on the sources and their metas.

#ifndef CONTENT_COOKER_IDENTITY_ASSIGN_NAMES_H_
#define CONTENT_COOKER_IDENTITY_ASSIGN_NAMES_H_

#include <vector>

#include "cooker/project/project.h"
#include "index/source_table.h"

namespace content {

// Sets the name, the suffix and the name diagnostics of all the present sources of one family.
void AssignNames(const Project& project, std::vector<SourceRecord>& family);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_ASSIGN_NAMES_H_
