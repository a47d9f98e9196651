#include "cooker/importers/mesh/mesh_parts.h"

#include <algorithm>
#include <map>
#include <utility>

#include <set>
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/mesh/geometry.h"
#include "cooker/importers/mesh/packing.h"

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

// A geometry, and all else of its mesh and its material that cooking it depends on.
struct GeometryUse {
  uint32_t geometry = 0;
  std::optional<uint8_t> tangent_uv_set;
  size_t target_count = 0;

  auto operator<=>(const GeometryUse&) const = default;
};

// Cooks a geometry once for each way in which it is used.
class GeometryStore {
 public:
  GeometryStore(const SourceModel& model, const Conversion& conversion,
                const ModelSettings& settings, Draft& draft)
      : model_(model), conversion_(conversion), settings_(settings), draft_(draft) {}

  // One for each of the mesh's primitives.
  absl::StatusOr<std::vector<const StoredGeometry*>> Get(const SourceMesh& mesh) {
    std::vector<GeometryUse> uses;
    uses.reserve(mesh.primitives.size());
    for (const auto& [geometry, material] : mesh.primitives)
      uses.push_back({geometry, material ? TangentUvSet(model_.materials[*material]) : std::nullopt,
                      mesh.targets.size()});
    std::vector<const StoredGeometry*> stored;
    const Group* group = nullptr;
    for (const GeometryUse& use : uses) {
      if (!PacksTogether(settings_)) {
        ASSIGN_OR_RETURN(group, GetGroup({use}));
      } else if (group == nullptr) {
        ASSIGN_OR_RETURN(group, GetGroup({uses.begin(), uses.end()}));
      }
      stored.push_back(&group->at(use));
    }
    return stored;
  }

 private:
  using Group = std::map<GeometryUse, StoredGeometry>;

  absl::StatusOr<const Group*> GetGroup(const std::set<GeometryUse>& uses) {
    const auto [entry, is_new] = groups_.try_emplace(uses);
    Group& group = entry->second;
    if (!is_new) return &group;
    std::vector<Primitive> primitives;
    std::vector<std::string_view> labels;
    std::vector<Submesh*> submeshes;
    for (const GeometryUse& use : uses) {
      const SourceGeometry& source = model_.geometries[use.geometry];
      ASSIGN_OR_RETURN(CookedGeometry cooked, CookGeometry(source,
                                                           {conversion_, settings_.drop_degenerate,
                                                            use.tangent_uv_set, use.target_count},
                                                           draft_.result.diagnostics));
      StoredGeometry& stored = group[use] = {.joints_needed = cooked.joints_needed};
      if (cooked.primitive.indices.empty()) continue;
      primitives.push_back(std::move(cooked.primitive));
      labels.push_back(source.label);
      submeshes.push_back(&stored.submesh);
    }
    ASSIGN_OR_RETURN(std::vector<PackedSubmesh> packed,
                     PackSubmeshes(std::move(primitives), labels, settings_));
    for (size_t i = 0; i < packed.size(); ++i) {
      *submeshes[i] = std::move(packed[i].submesh);
      for (uint32_t* row : RowsOf(*submeshes[i]))
        *row = draft_.AddPayload(std::move(packed[i].payloads[*row]));
    }
    return &group;
  }

  const SourceModel& model_;
  const Conversion& conversion_;
  const ModelSettings& settings_;
  Draft& draft_;
  std::map<std::set<GeometryUse>, Group> groups_;
};

Product MeshProduct(PartIdentity identity, const SourceMesh& source,
                    std::span<const StoredPrimitive> primitives) {
  Product product{.part = std::move(identity)};
  Mesh mesh{.bounds = primitives[0].geometry->submesh.bounds};
  for (const MorphTarget& target : source.targets)
    mesh.targets.push_back({CleanName(target.name, ""), target.weight});
  std::map<uint32_t, uint32_t> positions;
  for (const StoredPrimitive& primitive : primitives) {
    Submesh& submesh = mesh.submeshes.emplace_back(primitive.geometry->submesh);
    for (uint32_t* row : RowsOf(submesh)) {
      const auto [entry, is_new] = positions.try_emplace(*row, positions.size());
      if (is_new) mesh.references.rows.push_back({ResourceKind::kBuffer, *row});
      *row = entry->second;
    }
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
                                                   const ModelSettings& settings, Draft& draft) {
  const std::vector<PartName> names = draft.names.ClaimFor(model.meshes, "Mesh", ".mesh");
  GeometryStore store(model, conversion, settings, draft);
  std::vector<MeshPart> parts(model.meshes.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    const SourceMesh& mesh = model.meshes[i];
    ASSIGN_OR_RETURN(const std::vector<const StoredGeometry*> stored, store.Get(mesh));
    std::vector<StoredPrimitive> primitives;
    for (size_t p = 0; p < stored.size(); ++p) {
      const size_t material = mesh.primitives[p].material.value_or(model.materials.size());
      if (stored[p]->submesh.index_count > 0)
        primitives.push_back({p, stored[p], materials[material]});
    }
    if (!primitives.empty())
      parts[i] = AddMesh(mesh, names[i], draft.contents.meshes[i], primitives, draft);
  }
  return parts;
}

}  // namespace content
