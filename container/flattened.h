// Cooking copies some of an asset into those that use it: a model's nodes into scenes and
// prototypes, a material's values into its instances, and a mesh's count of submeshes into whatever
// draws it. A layer that replaces the asset does not change those copies.

#ifndef CONTENT_CONTAINER_FLATTENED_H_
#define CONTENT_CONTAINER_FLATTENED_H_

#include <map>
#include <vector>

#include "container/container.h"

namespace content {

// For each such asset, those that hold a copy of it, at any depth, in path order.
using Copies = std::map<AssetKey, std::vector<VirtualPath>>;
absl::StatusOr<Copies> FindCopies(const Container& container);

}  // namespace content

#endif  // CONTENT_CONTAINER_FLATTENED_H_
