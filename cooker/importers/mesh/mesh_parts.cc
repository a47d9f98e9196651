#include "cooker/importers/mesh/mesh_parts.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/mesh/geometry.h"

namespace content {
namespace {

// A submesh whose rows are positions in ImportResult::payloads.
struct StoredGeometry {
  Submesh submesh;
  Hash128 content;
};

absl::StatusOr<std::vector<StoredGeometry>> StoreGeometries(const SourceModel& model, double scale,
                                                            ImportResult& result) {
  std::map<std::string, uint32_t> positions;
  const auto store = [&](Payload payload) -> uint32_t {
    const auto [entry, is_new] =
        positions.try_emplace(RowIdentity(payload.row), result.payloads.size());
    if (!is_new && result.payloads[entry->second].bytes == payload.bytes) return entry->second;
    result.payloads.push_back(std::move(payload));
    return result.payloads.size() - 1;
  };
  std::vector<StoredGeometry> stored;
  for (const SourceGeometry& source : model.geometries) {
    ASSIGN_OR_RETURN(CookedGeometry cooked, CookGeometry(source, scale, result.diagnostics));
    cooked.submesh.vertices.row = store(std::move(cooked.vertices));
    cooked.submesh.index_row = store(std::move(cooked.indices));
    stored.push_back({std::move(cooked.submesh), cooked.content});
  }
  return stored;
}

Product MeshProduct(const PartName& name, std::span<const SourcePrimitive> primitives,
                    const std::vector<StoredGeometry>& geometries) {
  Product product{.part = {.name = name.file, .positional = name.positional}};
  Mesh mesh{.bounds = geometries[primitives[0].geometry].submesh.bounds};
  std::map<uint32_t, uint32_t> positions;
  const auto refer = [&](uint32_t payload) {
    const auto [entry, is_new] = positions.try_emplace(payload, positions.size());
    if (is_new) mesh.references.rows.push_back({ResourceKind::kBuffer, payload});
    return entry->second;
  };
  for (const SourcePrimitive& primitive : primitives) {
    Submesh& submesh = mesh.submeshes.emplace_back(geometries[primitive.geometry].submesh);
    submesh.vertices.row = refer(submesh.vertices.row);
    submesh.index_row = refer(submesh.index_row);
    for (size_t c = 0; c < 3; ++c) {
      mesh.bounds.min[c] = std::min(mesh.bounds.min[c], submesh.bounds.min[c]);
      mesh.bounds.max[c] = std::max(mesh.bounds.max[c], submesh.bounds.max[c]);
    }
    product.part.content += geometries[primitive.geometry].content;
  }
  product.descriptor = EncodeMesh(mesh);
  return product;
}

// Artists name objects and tools number meshes, so a mesh with one node takes that node's name.
std::vector<WantedName> WantedMeshNames(const SourceModel& model) {
  std::vector<std::vector<const SourceNode*>> users(model.meshes.size());
  for (const SourceNode& node : model.nodes) {
    if (node.mesh) users[*node.mesh].push_back(&node);
  }
  std::vector<WantedName> wanted;
  for (size_t i = 0; i < users.size(); ++i) {
    const bool after_node = users[i].size() == 1 && !users[i][0]->name.empty();
    wanted.push_back(
        {after_node ? users[i][0]->name : model.meshes[i].name, Cat("Mesh", i), ".mesh"});
  }
  return wanted;
}

}  // namespace

absl::StatusOr<std::vector<MeshPart>> AddMeshParts(const SourceModel& model,
                                                   std::span<const AssetHandle> materials,
                                                   double scale, Draft& draft) {
  ASSIGN_OR_RETURN(const std::vector<StoredGeometry> geometries,
                   StoreGeometries(model, scale, draft.result));
  const std::vector<PartName> names = draft.names.Claim(WantedMeshNames(model));
  std::vector<MeshPart> parts(model.meshes.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::span<const SourcePrimitive> primitives = model.meshes[i].primitives;
    if (primitives.empty()) continue;
    Product whole = MeshProduct(names[i], primitives, geometries);
    parts[i].content = whole.part.content;
    parts[i].handle = draft.AddPart(AssetType::kMesh, std::move(whole));
    for (size_t p = 0; p < primitives.size(); ++p) {
      parts[i].materials.push_back(
          materials[primitives[p].material.value_or(model.materials.size())]);
      if (primitives.size() == 1) continue;
      PartName name = draft.names.Claim({{names[i].stem, "", Cat(".", p, ".mesh")}})[0];
      name.positional = true;
      draft.AddPart(AssetType::kMesh, MeshProduct(name, primitives.subspan(p, 1), geometries));
    }
  }
  return parts;
}

}  // namespace content
