// Version 257 of a scene and of a Model's companion, which is written only if a node has a role.
// Its body ends with a list of those nodes.

#ifndef CONTENT_FORMAT_NODE_ROLES_H_
#define CONTENT_FORMAT_NODE_ROLES_H_

#include <string>
#include <vector>

#include "format/framed.h"
#include "format/model_nodes.h"

namespace content {

struct StoredRole {
  uint32_t node = 0;
  bool is_socket = false;
  bool is_hidden = false;
  std::optional<Collider> collider;

  void Fields(auto& f) { f(node, is_socket, is_hidden, collider); }
};

template <class T>
struct WithRoles : T {
  std::vector<StoredRole> roles;

  void Body(auto& f) {
    T::Body(f);
    f(roles);
  }
};

template <class T>
std::string EncodeWithRoles(AssetType type, const T& value, const std::vector<NodeDetails>& nodes) {
  std::vector<StoredRole> roles;
  for (uint32_t i = 0; i < nodes.size(); ++i) {
    const NodeDetails& node = nodes[i];
    if (node.is_socket || node.is_hidden || node.collider)
      roles.push_back({i, node.is_socket, node.is_hidden, node.collider});
  }
  return roles.empty() ? EncodeFramed(type, value)
                       : EncodeFramed(type, WithRoles<T>{value, std::move(roles)}, 1);
}

template <class T>
absl::StatusOr<T> DecodeWithRoles(AssetType type, std::string_view bytes,
                                  std::vector<NodeDetails> T::*nodes) {
  const absl::StatusOr<Blob> blob = DecodeBlob(bytes);
  if (!blob.ok() || blob->revision == 0) return DecodeFramed<T>(type, bytes);
  absl::StatusOr<WithRoles<T>> stored = DecodeFramed<WithRoles<T>>(type, bytes);
  if (!stored.ok()) return stored.status();
  T& value = *stored;
  for (const StoredRole& role : stored->roles) {
    if (role.node >= (value.*nodes).size())
      return ContentError("nodes-fields", "a role names no node");
    NodeDetails& node = (value.*nodes)[role.node];
    node.collider = role.collider;
    node.is_socket = role.is_socket;
    node.is_hidden = role.is_hidden;
  }
  return std::move(value);
}

}  // namespace content

#endif  // CONTENT_FORMAT_NODE_ROLES_H_
