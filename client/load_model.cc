#include "client/load_model.h"

#include "base/diagnostic.h"
#include "base/status.h"
#include "base/text.h"
#include "format/mesh_payloads.h"

namespace content {
namespace {

absl::StatusOr<LoadedMesh> LoadMesh(const Container& container, const AssetKey& key) {
  ASSIGN_OR_RETURN(const Bytes descriptor, container.ReadDescriptor(key));
  LoadedMesh loaded;
  ASSIGN_OR_RETURN(loaded.mesh, DecodeMesh(descriptor.view()));
  ASSIGN_OR_RETURN(const auto rows, container.ReadRows(loaded.mesh.references.rows));
  RETURN_IF_ERROR(CheckMeshRows(loaded.mesh, rows));
  for (const RowId& row : loaded.mesh.references.rows) {
    ASSIGN_OR_RETURN(loaded.buffers.emplace_back(), container.ReadPayload(row));
  }
  RETURN_IF_ERROR(CheckMeshPayloads(loaded.mesh, loaded.buffers));
  return loaded;
}

absl::StatusOr<LoadedTexture> LoadTexture(const Container& container, const AssetKey& key) {
  ASSIGN_OR_RETURN(const Bytes descriptor, container.ReadDescriptor(key));
  LoadedTexture loaded;
  ASSIGN_OR_RETURN(loaded.texture, DecodeTexture(descriptor.view()));
  ASSIGN_OR_RETURN(const ResourceRow row, container.ReadRow(loaded.texture.references.rows[0]));
  RETURN_IF_ERROR(CheckTextureRow(loaded.texture, row));
  ASSIGN_OR_RETURN(loaded.texels, container.ReadPayload(loaded.texture.references.rows[0]));
  return loaded;
}

absl::Status LoadMaterial(const Container& container, const AssetKey& key, LoadedModel& loaded) {
  ASSIGN_OR_RETURN(const Bytes descriptor, container.ReadDescriptor(key));
  Material& material = loaded.materials[key];
  ASSIGN_OR_RETURN(material, DecodeMaterial(descriptor.view()));
  for (const MaterialTexture& slot : material.textures) {
    const AssetKey& texture = material.references.handles[slot.texture].key;
    if (loaded.textures.contains(texture)) continue;
    ASSIGN_OR_RETURN(loaded.textures[texture], LoadTexture(container, texture));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<LoadedModel> LoadModel(const Container& container, std::string_view name) {
  LoadedModel loaded;
  ASSIGN_OR_RETURN(loaded.asset, container.Find(name));
  ASSIGN_OR_RETURN(const Bytes model, container.ReadDescriptor(loaded.asset.key));
  ASSIGN_OR_RETURN(loaded.model, DecodeModel(model.view()));
  ASSIGN_OR_RETURN(const Bytes nodes,
                   container.ReadDescriptor(AssetKey::Of(CompanionPath(loaded.asset.path))));
  ASSIGN_OR_RETURN(loaded.nodes, DecodeModelNodes(nodes.view()));
  if (loaded.nodes.nodes.size() != loaded.model.nodes.size())
    return ContentError("model-node", "the model and its companion differ in their count of nodes");

  for (const MeshReference& reference : loaded.model.mesh_references) {
    if (!loaded.meshes.contains(reference.mesh.key)) {
      ASSIGN_OR_RETURN(loaded.meshes[reference.mesh.key], LoadMesh(container, reference.mesh.key));
    }
    if (loaded.meshes[reference.mesh.key].mesh.submeshes.size() != reference.slot_count)
      return ContentError("model-reference", "a mesh has not one material slot for each submesh");
  }
  for (const AssetHandle& slot : loaded.model.material_slots) {
    if (!loaded.materials.contains(slot.key))
      RETURN_IF_ERROR(LoadMaterial(container, slot.key, loaded));
  }
  return loaded;
}

}  // namespace content
