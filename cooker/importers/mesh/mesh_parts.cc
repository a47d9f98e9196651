#include "cooker/importers/mesh/mesh_parts.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/mesh/geometry.h"

namespace content {
namespace {

// A submesh whose rows are positions in ImportResult::payloads.
struct StoredGeometry {
  Submesh submesh;
  uint32_t joints_needed = 0;
};

struct StoredPrimitive {
  size_t position = 0;  // In the source's mesh.
  const StoredGeometry* geometry = nullptr;
  AssetHandle material;
};

// The UV set whose directions the material's shading follows, if it follows any.
std::optional<uint8_t> TangentUvSet(const SourceMaterial& material) {
  std::optional<uint8_t> set;
  if (material.values.FindParameter("KHR_materials_anisotropy") != nullptr) set = 0;
  for (const SourceTexture& texture : material.textures) {
    if (texture.usage == TextureUsage::kNormal) return texture.binding.uv_set;
    if (texture.binding.name.ends_with("anisotropyTexture")) set = texture.binding.uv_set;
  }
  return set;
}

// Cooks a geometry once for each way in which it is used.
class GeometryStore {
 public:
  GeometryStore(const SourceModel& model, Draft& draft) : model_(model), draft_(draft) {}

  absl::StatusOr<const StoredGeometry*> Get(uint32_t geometry, const GeometryOptions& options) {
    const auto [entry, is_new] =
        stored_.try_emplace({geometry, options.tangent_uv_set, options.target_count});
    if (!is_new) return &entry->second;
    ASSIGN_OR_RETURN(CookedGeometry cooked,
                     CookGeometry(model_.geometries[geometry], options, draft_.result.diagnostics));
    Submesh& submesh = cooked.submesh;
    if (submesh.index_count == 0) return &entry->second;
    submesh.vertices.row = draft_.AddPayload(std::move(cooked.vertices));
    submesh.index_row = draft_.AddPayload(std::move(cooked.indices));
    for (size_t i = 0; i < cooked.targets.size(); ++i)
      submesh.targets[i].row = draft_.AddPayload(std::move(cooked.targets[i]));
    entry->second = {std::move(submesh), cooked.joints_needed};
    return &entry->second;
  }

 private:
  const SourceModel& model_;
  Draft& draft_;
  std::map<std::tuple<uint32_t, std::optional<uint8_t>, size_t>, StoredGeometry> stored_;
};

Product MeshProduct(PartIdentity identity, const SourceMesh& source,
                    std::span<const StoredPrimitive> primitives) {
  Product product{.part = std::move(identity)};
  Mesh mesh{.bounds = primitives[0].geometry->submesh.bounds};
  for (const MorphTarget& target : source.targets)
    mesh.targets.push_back({CleanName(target.name, ""), target.weight});
  std::map<uint32_t, uint32_t> positions;
  const auto refer = [&](uint32_t& row) {
    const auto [entry, is_new] = positions.try_emplace(row, positions.size());
    if (is_new) mesh.references.rows.push_back({ResourceKind::kBuffer, row});
    row = entry->second;
  };
  for (const StoredPrimitive& primitive : primitives) {
    Submesh& submesh = mesh.submeshes.emplace_back(primitive.geometry->submesh);
    refer(submesh.vertices.row);
    refer(submesh.index_row);
    for (VertexBuffer& target : submesh.targets) refer(target.row);
    for (size_t c = 0; c < 3; ++c) {
      mesh.bounds.min[c] = std::min(mesh.bounds.min[c], submesh.bounds.min[c]);
      mesh.bounds.max[c] = std::max(mesh.bounds.max[c], submesh.bounds.max[c]);
    }
    product.materials.push_back(primitive.material);
  }
  product.descriptor = EncodeMesh(mesh);
  return product;
}

MeshPart AddMesh(const SourceMesh& source, const PartName& name, const Hash128& content,
                 std::span<const StoredPrimitive> primitives, Draft& draft) {
  Product whole = MeshProduct({name.file, content, name.positional}, source, primitives);
  MeshPart part{.materials = whole.materials};
  part.handle = draft.AddPart(AssetType::kMesh, std::move(whole));
  for (const StoredPrimitive& primitive : primitives) {
    part.joints_needed = std::max(part.joints_needed, primitive.geometry->joints_needed);
    if (source.primitives.size() == 1) continue;
    const PartIdentity identity{
        draft.names.Claim({{name.stem, "", Cat(".", primitive.position, ".mesh")}})[0].file,
        draft.contents.geometries[source.primitives[primitive.position].geometry], true};
    draft.AddPart(AssetType::kMesh, MeshProduct(identity, source, {&primitive, 1}));
  }
  return part;
}

}  // namespace

void NameMeshesAfterNodes(SourceModel& model) {
  std::vector<uint32_t> users(model.meshes.size());
  for (const SourceNode& node : model.nodes) {
    if (node.mesh) ++users[*node.mesh];
  }
  for (const SourceNode& node : model.nodes) {
    if (node.mesh && users[*node.mesh] == 1 && !node.name.empty())
      model.meshes[*node.mesh].name = node.name;
  }
}

absl::StatusOr<std::vector<MeshPart>> AddMeshParts(const SourceModel& model,
                                                   std::span<const AssetHandle> materials,
                                                   const Conversion& conversion,
                                                   bool drop_degenerate, Draft& draft) {
  const std::vector<PartName> names = draft.names.ClaimFor(model.meshes, "Mesh", ".mesh");
  GeometryStore store(model, draft);
  std::vector<MeshPart> parts(model.meshes.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    const SourceMesh& mesh = model.meshes[i];
    std::vector<StoredPrimitive> primitives;
    for (size_t p = 0; p < mesh.primitives.size(); ++p) {
      const auto [geometry, material] = mesh.primitives[p];
      const GeometryOptions options{
          conversion, drop_degenerate,
          material ? TangentUvSet(model.materials[*material]) : std::nullopt, mesh.targets.size()};
      ASSIGN_OR_RETURN(const StoredGeometry* stored, store.Get(geometry, options));
      if (stored->submesh.index_count > 0)
        primitives.push_back({p, stored, materials[material.value_or(model.materials.size())]});
    }
    if (!primitives.empty())
      parts[i] = AddMesh(mesh, names[i], draft.contents.meshes[i], primitives, draft);
  }
  return parts;
}

}  // namespace content
