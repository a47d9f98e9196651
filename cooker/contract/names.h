// The virtual paths and the GUIDs that follow from those of a source.

#ifndef CONTENT_COOKER_CONTRACT_NAMES_H_
#define CONTENT_COOKER_CONTRACT_NAMES_H_

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cooker/contract/kind.h"
#include "index/source_table.h"

namespace content {

// Makes the suffix of a source whose extension no kind has.
inline constexpr char kOtherExtension[] = ".file";

// "", or an underscore, a source's extension and perhaps a number.
bool IsNameSuffix(const KindTable& kinds, std::string_view suffix);
// Equal for any two names that suffixes or letter case could make collide.
std::string FamilyOf(const KindTable& kinds, std::string_view name);
// The present source whose main asset has this path.
std::optional<SourceSummary> SourceNamed(const KindTable& kinds, const SourceTable& sources,
                                         std::string_view name);

VirtualPath PartPath(const VirtualPath& main, std::string_view part);
// The main assets whose sources could make an asset of this path, the likeliest first.
std::vector<std::string> PossibleOwners(const std::string& path);

// For assets and nodes that follow from another, and so need no entry in the meta.
Guid DerivedGuid(Guid owner, std::string_view role);
Guid AddedNodeGuid(Guid model, size_t position);

// A source's and its parts' GUIDs: those that are unique in a project.
std::set<Guid> AssetGuids(const Identity& identity);

// Makes a GUID that nothing has yet, from a part's name.
using NewGuid = std::function<Guid(const std::string& name)>;

// Hashes the source's path, its content and the name, salted until the GUID is free. So two people
// who get a file without its meta make the same meta.
NewGuid GuidMaker(const SourceRecord& source, std::function<bool(Guid)> is_taken);

}  // namespace content

#endif  // CONTENT_COOKER_CONTRACT_NAMES_H_
