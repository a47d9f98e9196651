// A Model's companion: for each of its nodes, what the Model blob has no room for.

#ifndef CONTENT_FORMAT_MODEL_NODES_H_
#define CONTENT_FORMAT_MODEL_NODES_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "format/blob.h"

namespace content {

struct NodeDetails {
  std::string name;
  Guid guid;

  void Fields(auto& f) { f(name, guid); }
};

struct ModelNodes {
  References references;
  std::vector<NodeDetails> nodes;  // In the Model's order.

  void Description(auto& /*f*/) {}
  void Body(auto& f) { f(nodes); }
};

std::string EncodeModelNodes(const ModelNodes& nodes);
absl::StatusOr<ModelNodes> DecodeModelNodes(std::string_view bytes);

}  // namespace content

#endif  // CONTENT_FORMAT_MODEL_NODES_H_
