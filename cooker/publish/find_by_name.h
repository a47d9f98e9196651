// What a virtual path, a key, a GUID or a source's path speaks of.

#ifndef CONTENT_COOKER_PUBLISH_FIND_BY_NAME_H_
#define CONTENT_COOKER_PUBLISH_FIND_BY_NAME_H_

#include <optional>
#include <string>

#include "cooker/contract/kind.h"
#include "index/root_table.h"

namespace content {

std::optional<AssetRecord> FindAsset(const RootTable& table, const std::string& name);

// The source need not be present, or have cooked.
std::optional<std::string> FindSource(const KindTable& kinds, Database& database, ProfileId profile,
                                      const std::string& name);

}  // namespace content

#endif  // CONTENT_COOKER_PUBLISH_FIND_BY_NAME_H_
