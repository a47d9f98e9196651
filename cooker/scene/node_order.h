#ifndef CONTENT_COOKER_SCENE_NODE_ORDER_H_
#define CONTENT_COOKER_SCENE_NODE_ORDER_H_

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "cooker/scene/inherit.h"

namespace content {

struct NodeOrder {
  std::vector<uint32_t> nodes;   // Depth first, with siblings in the order of the file.
  std::vector<int32_t> parents;  // For each of those, a position among them, or -1.
  std::unordered_map<uint64_t, uint32_t> positions;  // By GUID.
};

// A parent is a GUID, or a name that only one node has. A node whose parent is missing, or that is
// its own ancestor, is reported and becomes a root.
NodeOrder OrderNodes(const std::vector<AuthoredNode>& nodes, Problems& problems);

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_NODE_ORDER_H_
