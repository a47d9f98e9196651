// Keeping GUIDs through a re-export.

#ifndef CONTENT_COOKER_PROJECT_PART_GUIDS_H_
#define CONTENT_COOKER_PROJECT_PART_GUIDS_H_

#include <functional>
#include <string>
#include <vector>

#include "cooker/importers/importer.h"
#include "index/source_table.h"

namespace content {

// Makes a GUID that nothing has yet, from a part's name.
using NewGuid = std::function<Guid(const std::string& name)>;

// The GUIDs of `parts`. One keeps a GUID of `recorded` by name, then by content, then by being the
// only one of its kind left on both sides; a part that comes back gets the GUID that it had. A
// part's kind is its extension, and a node's is its depth. Brings `seen` up to date.
GuidsByName MatchParts(const std::vector<PartIdentity>& parts, bool are_nodes,
                       const GuidsByName& recorded, SeenParts& seen, const NewGuid& new_guid);

// A source's and its parts' GUIDs: those that are unique in a project.
std::set<Guid> AssetGuids(const Identity& identity);

// Hashes the source's path, its content and the name, salted until the GUID is free. So two people
// who get a file without its meta make the same meta.
NewGuid GuidMaker(const SourceRecord& source, const SourceTable& sources);

}  // namespace content

#endif  // CONTENT_COOKER_PROJECT_PART_GUIDS_H_
