// Keeping GUIDs through a re-export.

#ifndef CONTENT_COOKER_LINK_PART_GUIDS_H_
#define CONTENT_COOKER_LINK_PART_GUIDS_H_

#include <string>
#include <vector>

#include "cooker/contract/names.h"

namespace content {

// The GUIDs of `parts`. One keeps a GUID of `recorded` by name, then by content, then by being the
// only one of its kind left on both sides; a part that comes back gets the GUID that it had. A
// part's kind is its extension, and a node's is its depth. Brings `seen` up to date.
GuidsByName MatchParts(const std::vector<PartIdentity>& parts, bool are_nodes,
                       const GuidsByName& recorded, SeenParts& seen, const NewGuid& new_guid);

}  // namespace content

#endif  // CONTENT_COOKER_LINK_PART_GUIDS_H_
