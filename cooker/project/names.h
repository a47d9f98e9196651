// Which source gets which virtual path. The answer depends only on the sources and their metas.

#ifndef CONTENT_COOKER_PROJECT_NAMES_H_
#define CONTENT_COOKER_PROJECT_NAMES_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cooker/project/project.h"
#include "index/source_table.h"

namespace content {

// "", or an underscore, a source's extension and perhaps a number.
bool IsNameSuffix(std::string_view suffix);

// The main asset's path with no suffix.
std::string PlainName(const SourceKind& kind);

// Equal for any two names that suffixes or letter case could make collide.
std::string FamilyOf(std::string_view name);

// Sets the name, the suffix and the name diagnostics of all the present sources of one family.
void AssignNames(const Project& project, std::vector<SourceRecord>& family);

VirtualPath PartPath(const VirtualPath& main, std::string_view part);
// The main assets whose sources could make an asset of this path, the likeliest first.
std::vector<std::string> PossibleOwners(const std::string& path);

// The present source whose main asset has this path.
std::optional<SourceRecord> SourceNamed(const SourceTable& sources, std::string_view name);

}  // namespace content

#endif  // CONTENT_COOKER_PROJECT_NAMES_H_
