#include "format/model_nodes.h"

#include <algorithm>

#include "base/status.h"
#include "base/text.h"
#include "format/framed.h"
#include "format/node_roles.h"

namespace content {
namespace {

const char* BrokenRule(const References& references, const std::vector<NodeDetails>& nodes,
                       int64_t index) {
  const NodeDetails& node = nodes[index];
  if (!IsUtf8(node.name) || !IsUtf8(node.extras)) return "has a name or extras that are not UTF-8";
  if (node.instance < -1 || node.instance >= index)
    return "is part of an instance that does not come before it";
  if (node.prototype != kNoReference && !NamesHandle(references, node.prototype, AssetType::kModel))
    return "names no model as its prototype";
  if ((node.camera && node.camera->projection > Projection::kOrthographic) ||
      (node.light && node.light->kind > LightKind::kSpot))
    return "has a camera or a light of an unknown kind";
  if (node.collider && (node.collider->shape == CollisionShape::kNone ||
                        node.collider->shape > CollisionShape::kTriangles ||
                        !NamesHandle(references, node.collider->mesh, AssetType::kMesh)))
    return "has a collider of no known shape, or with no mesh";
  if (!node.skin) return nullptr;
  if (!NamesHandle(references, node.skin->skeleton, AssetType::kSkeleton))
    return "names no skeleton for its skin";
  const auto is_node = [&](uint32_t joint) { return joint < nodes.size(); };
  return std::all_of(node.skin->nodes.begin(), node.skin->nodes.end(), is_node)
             ? nullptr
             : "has a joint that is no node";
}

}  // namespace

absl::Status CheckNodeDetails(const References& references, const std::vector<NodeDetails>& nodes) {
  for (int64_t index = 0; index < std::ssize(nodes); ++index) {
    if (const char* rule = BrokenRule(references, nodes, index))
      return ContentError("nodes-fields", Cat("node ", index, " ", rule));
  }
  return absl::OkStatus();
}

std::string EncodeModelNodes(const ModelNodes& nodes) {
  return EncodeWithRoles(AssetType::kModelNodes, nodes, nodes.nodes);
}

absl::StatusOr<ModelNodes> DecodeModelNodes(std::string_view bytes) {
  ASSIGN_OR_RETURN(ModelNodes nodes,
                   DecodeWithRoles(AssetType::kModelNodes, bytes, &ModelNodes::nodes));
  RETURN_IF_ERROR(CheckNodeDetails(nodes.references, nodes.nodes));
  return nodes;
}

std::vector<Guid> GuidChain(const std::vector<NodeDetails>& nodes, size_t node) {
  std::vector<Guid> chain;
  for (auto at = static_cast<int32_t>(node); at >= 0; at = nodes[at].instance)
    chain.push_back(nodes[at].guid);
  std::reverse(chain.begin(), chain.end());
  return chain;
}

}  // namespace content
