// Cooking copies some of an asset into those that use it: a model's nodes into scenes and
// prototypes, a material's values into its instances, and a mesh's count of submeshes into whatever
// draws it. A layer that replaces the asset does not change those copies.

#ifndef CONTENT_CONTAINER_FLATTENED_H_
#define CONTENT_CONTAINER_FLATTENED_H_

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "container/container.h"

namespace content {

// For each such asset, those that hold a copy of it, at any depth, in path order.
using Copies = std::map<AssetKey, std::vector<VirtualPath>>;
absl::StatusOr<Copies> FindCopies(const Container& container,
                                  const std::vector<AssetInfo>& holders);

// What is wrong with those holders' copies if an asset of `before` is replaced, or "" if nothing
// is. `after` gives a new descriptor, or nothing for an asset that is not replaced.
std::string DescribeOutdatedCopies(
    const Container& before, const AssetInfo& asset, const std::vector<VirtualPath>& holders,
    const std::function<std::optional<std::string>(const AssetKey&)>& after);

}  // namespace content

#endif  // CONTENT_CONTAINER_FLATTENED_H_
