#include "format/model_nodes.h"

#include "base/status.h"
#include "format/framed.h"

namespace content {

std::string EncodeModelNodes(const ModelNodes& nodes) {
  return EncodeFramed(AssetType::kModelNodes, nodes);
}

absl::StatusOr<ModelNodes> DecodeModelNodes(std::string_view bytes) {
  ASSIGN_OR_RETURN(ModelNodes nodes, DecodeFramed<ModelNodes>(AssetType::kModelNodes, bytes));
  for (const NodeDetails& node : nodes.nodes) {
    if (!IsUtf8(node.name)) return ContentError("nodes-fields", "a node's name is not UTF-8");
  }
  return nodes;
}

}  // namespace content
