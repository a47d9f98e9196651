#include "cooker/importers/mesh/mesh_parts.h"

#include <algorithm>
#include <map>
#include <utility>

#include <set>
#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/mesh/geometry_store.h"
#include "cooker/importers/mesh/packing.h"

namespace content {
namespace {

class MeshWriter {
 public:
  MeshWriter(std::span<const AssetHandle> materials, size_t material_count, Draft& draft)
      : materials_(materials), material_count_(material_count), draft_(draft) {}

  // `mesh` has all but its submeshes. Returns nothing of use if there are none.
  MeshPart Add(PartIdentity identity, Mesh mesh, std::span<const StoredPrimitive> primitives) {
    if (primitives.empty()) return {};
    Product product{.part = std::move(identity)};
    MeshPart part;
    mesh.bounds = primitives[0].geometry.submesh.bounds;
    std::map<uint32_t, uint32_t> positions;
    for (const StoredPrimitive& primitive : primitives) {
      Submesh& submesh = mesh.submeshes.emplace_back(primitive.geometry.submesh);
      for (uint32_t* row : RowsOf(submesh)) {
        const auto [entry, is_new] = positions.try_emplace(*row, positions.size());
        if (is_new) mesh.references.rows.push_back({ResourceKind::kBuffer, *row});
        *row = entry->second;
      }
      for (size_t c = 0; c < 3; ++c) {
        mesh.bounds.min[c] = std::min(mesh.bounds.min[c], submesh.bounds.min[c]);
        mesh.bounds.max[c] = std::max(mesh.bounds.max[c], submesh.bounds.max[c]);
        part.radius = std::max<double>({part.radius, -mesh.bounds.min[c], mesh.bounds.max[c]});
      }
      part.materials.push_back(materials_[primitive.material.value_or(material_count_)]);
      part.joints_needed = std::max(part.joints_needed, primitive.geometry.joints_needed);
    }
    product.materials = part.materials;
    product.descriptor = EncodeMesh(mesh);
    part.handle = draft_.AddPart(AssetType::kMesh, std::move(product));
    return part;
  }

  MeshPart AddWithPrimitives(const SourceMesh& source, const PartName& name, const Hash128& content,
                             Mesh mesh, std::span<const StoredPrimitive> primitives) {
    for (const MorphTarget& target : source.targets)
      mesh.targets.push_back({CleanName(target.name, ""), target.weight});
    MeshPart whole = Add({name.file, content, name.positional}, mesh, primitives);
    for (const StoredPrimitive& primitive : primitives) {
      if (source.primitives.size() == 1 || !primitive.position) continue;
      Add({draft_.names.Claim({{name.stem, "", Cat(".", *primitive.position, ".mesh")}})[0].file,
           draft_.contents.geometries[source.primitives[*primitive.position].geometry], true},
          mesh, {&primitive, 1});
    }
    return whole;
  }

 private:
  std::span<const AssetHandle> materials_;
  size_t material_count_;
  Draft& draft_;
};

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
                                                   const ModelPlan& plan,
                                                   const ModelSettings& settings, Draft& draft) {
  const std::vector<PartName> names = draft.names.ClaimFor(model.meshes, "Mesh", ".mesh");
  GeometryStore store(model, plan, settings, draft);
  MeshWriter writer(materials, model.materials.size(), draft);
  std::vector<MeshPart> parts(model.meshes.size());
  for (uint32_t i = 0; i < parts.size(); ++i) {
    if (!plan.meshes[i].is_drawn) continue;
    ASSIGN_OR_RETURN(const std::vector<StoredPrimitive> primitives, store.Draw(i));
    parts[i] = writer.AddWithPrimitives(
        model.meshes[i], names[i], draft.contents.meshes[i],
        {.pads_indices = settings.pad_indices, .has_authored_lods = !plan.meshes[i].levels.empty()},
        primitives);
  }
  for (const NodeRole& role : plan.roles) {
    const uint32_t i = role.collision_mesh;
    if (role.collision == CollisionShape::kNone || parts[i].colliders.contains(role.collision))
      continue;
    ASSIGN_OR_RETURN(const std::vector<StoredPrimitive> primitives, store.Collide(i));
    // A mesh that is only a collider keeps its name, and so its GUID.
    PartIdentity identity{names[i].file, draft.contents.meshes[i], names[i].positional};
    if (plan.meshes[i].is_drawn || !parts[i].colliders.empty())
      identity = {draft.names.Claim({{names[i].stem, "", ".collision.mesh"}})[0].file,
                  HashBytes(Serialize(identity.content, role.collision)), identity.positional};
    if (primitives.empty() && !model.meshes[i].primitives.empty())
      draft.result.diagnostics.push_back(
          {Severity::kWarning, "setting-not-applied", "",
           Cat("the collider ", names[i].stem, " has no triangles, and was left out")});
    parts[i].colliders[role.collision] =
        writer
            .Add(std::move(identity),
                 {.collision = role.collision, .pads_indices = settings.pad_indices}, primitives)
            .handle;
  }
  return parts;
}

}  // namespace content
