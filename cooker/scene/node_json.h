// Between a node as it is authored and as it is cooked.

#ifndef CONTENT_COOKER_SCENE_NODE_JSON_H_
#define CONTENT_COOKER_SCENE_NODE_JSON_H_

#include <cstddef>
#include <functional>
#include <string>

#include "base/json.h"
#include "format/scene.h"

namespace content {

// These take what ReadDocument has checked. The details leave out whatever takes a reference.
Transform TransformOf(const Json& node);
NodeDetails DetailsOf(const Json& node);

using NameHandle = std::function<std::string(const AssetHandle& handle)>;

// A JSON object with the node's name, GUID, transform, components and extras, but not its parent.
std::string WriteNode(const Scene& scene, size_t node, const NameHandle& name_handle);

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_NODE_JSON_H_
