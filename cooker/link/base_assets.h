// What a mod's links learn from its base, which has none of the catalog's records.

#ifndef CONTENT_COOKER_LINK_BASE_ASSETS_H_
#define CONTENT_COOKER_LINK_BASE_ASSETS_H_

#include <optional>
#include <string>
#include <vector>

#include "container/container.h"
#include "format/texture.h"

namespace content {

// Empty if there is none. Those that links copy from were all read when the base was mounted.
std::string DescriptorInBase(const Container& base, const AssetKey& key);

// One for each submesh: what the models of the mesh's source give it. Empty handles where the base
// has no such model.
std::vector<AssetHandle> MaterialsInBase(const Container& base, const AssetInfo& mesh);

std::optional<TextureUsage> UsageInBase(const Container& base, const VirtualPath& texture);

}  // namespace content

#endif  // CONTENT_COOKER_LINK_BASE_ASSETS_H_
