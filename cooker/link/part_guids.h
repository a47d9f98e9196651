// Keeping GUIDs through a re-export.

#ifndef CONTENT_COOKER_LINK_PART_GUIDS_H_
#define CONTENT_COOKER_LINK_PART_GUIDS_H_

#include <string>
#include <vector>

#include "cooker/contract/names.h"

namespace content {

// Makes `recorded` the GUIDs of `parts`. One keeps a GUID by name, then by content, then by being
// the only one of its kind left on both sides. A part's kind is its extension, and a node's is its
// depth. What is left over goes to `gone`, from where a part that comes back gets it again. Brings
// `seen` up to date.
void MatchParts(const std::vector<PartIdentity>& parts, bool are_nodes, GuidsByName& recorded,
                GuidsByName& gone, SeenParts& seen, const NewGuid& new_guid);

// For the name of one primitive of a mesh, such as "Lid.0.mesh", the name of that mesh; or "".
std::string WholeMeshOf(const std::string& part);

}  // namespace content

#endif  // CONTENT_COOKER_LINK_PART_GUIDS_H_
