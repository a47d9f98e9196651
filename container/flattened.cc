#include "container/flattened.h"

#include <set>

#include "base/status.h"
#include "base/text.h"
#include "format/descriptor.h"
#include "format/material.h"
#include "format/mesh.h"
#include "format/scene.h"

namespace content {
namespace {

// A model that is instanced or inherited has a weak handle. So has a weak $ref, but then its key
// stands in some JSON.
std::set<AssetKey> CopiedModels(const References& references, const std::vector<NodeDetails>& nodes,
                                std::string_view descriptor) {
  std::set<AssetKey> keys;
  for (const NodeDetails& node : nodes) {
    if (node.prototype != kNoReference) keys.insert(references.handles[node.prototype].key);
  }
  for (const uint32_t position : references.weak) {
    const AssetHandle& handle = references.handles[position];
    if (handle.type == AssetType::kModel && !keys.contains(handle.key) &&
        descriptor.find(handle.key.ToString()) == std::string_view::npos)
      keys.insert(handle.key);
  }
  return keys;
}

absl::StatusOr<std::set<AssetKey>> CopiedByScene(const Container& container,
                                                 const AssetInfo& asset) {
  ASSIGN_OR_RETURN(const Bytes descriptor, container.ReadDescriptor(asset.key));
  ASSIGN_OR_RETURN(const Scene scene, DecodeScene(descriptor.view()));
  std::set<AssetKey> keys = CopiedModels(scene.references, scene.details, descriptor.view());
  for (const SceneMesh& mesh : scene.meshes) keys.insert(scene.references.handles[mesh.mesh].key);
  return keys;
}

absl::StatusOr<std::set<AssetKey>> CopiedByModel(const Container& container,
                                                 const AssetInfo& asset) {
  ASSIGN_OR_RETURN(const Bytes descriptor, container.ReadDescriptor(asset.key));
  ASSIGN_OR_RETURN(const Model model, DecodeModel(descriptor.view()));
  ASSIGN_OR_RETURN(const Bytes beside,
                   container.ReadDescriptor(AssetKey::Of(CompanionPath(asset.path))));
  ASSIGN_OR_RETURN(const ModelNodes companion, DecodeModelNodes(beside.view()));
  std::set<AssetKey> keys = CopiedModels(companion.references, companion.nodes, beside.view());
  for (const MeshReference& reference : model.mesh_references) keys.insert(reference.mesh.key);
  return keys;
}

absl::StatusOr<std::set<AssetKey>> AncestorsOf(const Container& container, const AssetInfo& asset) {
  std::set<AssetKey> keys;
  for (AssetKey key = asset.key;;) {
    ASSIGN_OR_RETURN(const Bytes descriptor, container.ReadDescriptor(key));
    ASSIGN_OR_RETURN(const Material material, DecodeMaterial(descriptor.view()));
    if (!material.is_instance || !keys.insert(key = material.references.handles[0].key).second)
      return keys;
  }
}

}  // namespace

absl::StatusOr<Copies> FindCopies(const Container& container,
                                  const std::vector<AssetInfo>& holders) {
  Copies copies;
  for (const AssetInfo& asset : holders) {
    const auto find = asset.type == AssetType::kScene   ? CopiedByScene
                      : asset.type == AssetType::kModel ? CopiedByModel
                      : IsMaterial(asset.type)          ? AncestorsOf
                                                        : nullptr;
    if (find == nullptr) continue;
    ASSIGN_OR_RETURN(const std::set<AssetKey> keys, find(container, asset));
    for (const AssetKey& key : keys) copies[key].push_back(asset.path);
  }
  return copies;
}

std::string DescribeOutdatedCopies(
    const Container& before, const AssetInfo& asset, const std::vector<VirtualPath>& holders,
    const std::function<std::optional<std::string>(const AssetKey&)>& after) {
  const auto differs = [&](const AssetKey& key) {
    const std::optional<std::string> now = after(key);
    const Bytes old = before.ReadDescriptor(key).value_or(Bytes());
    const auto submeshes = [](std::string_view mesh) {
      return DecodeMesh(mesh).value_or(Mesh{}).submeshes.size();
    };
    return now && (asset.type == AssetType::kMesh ? submeshes(*now) != submeshes(old.view())
                                                  : *now != old.view());
  };
  const bool is_model = asset.type == AssetType::kModel;
  if (!differs(asset.key) && !(is_model && differs(AssetKey::Of(CompanionPath(asset.path)))))
    return "";
  std::vector<std::string> names;
  for (const VirtualPath& holder : holders) {
    if (!after(AssetKey::Of(holder))) names.push_back(holder.str());
  }
  if (names.empty()) return "";
  return Cat(SomeOf(names), names.size() == 1 ? " has " : " each have ",
             is_model ? "a copy of its old nodes"
             : asset.type == AssetType::kMesh
                 ? "materials for another count of submeshes, and will not load"
                 : "a copy of its old values and textures");
}

}  // namespace content
