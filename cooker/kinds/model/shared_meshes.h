// An importer names a mesh after its node only while no other node uses it. A mesh that has a path
// keeps it when a second node comes.

#ifndef CONTENT_COOKER_KINDS_MODEL_SHARED_MESHES_H_
#define CONTENT_COOKER_KINDS_MODEL_SHARED_MESHES_H_

#include <map>
#include <string>

#include "cooker/link/link_context.h"

namespace content {

// Before the source is identified: by the name of each such mesh and of its primitives, the name
// that its path keeps.
std::map<std::string, std::string> KeepMeshPaths(LinkContext& link, const JobResult& result);

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_MODEL_SHARED_MESHES_H_
