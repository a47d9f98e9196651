// Between a node as it is authored and as it is cooked.

#ifndef CONTENT_COOKER_SCENE_NODE_JSON_H_
#define CONTENT_COOKER_SCENE_NODE_JSON_H_

#include <cstddef>
#include <functional>
#include <string>

#include "cooker/scene/layered_json.h"
#include "format/scene.h"

namespace content {

// These take what AuthoredDocument has checked. The details leave out whatever takes a reference.
Transform TransformOf(const LayeredJson& node, bool normalise_rotation);
NodeDetails DetailsOf(const LayeredJson& node);

using NameHandle = std::function<std::string(const AssetHandle& handle)>;

// A JSON object with the node's name, GUID, transform, components and extras, but not its parent.
std::string WriteNode(const Scene& scene, size_t node, const NameHandle& name_handle);

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_NODE_JSON_H_
