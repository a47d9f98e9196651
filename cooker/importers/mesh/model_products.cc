#include "cooker/importers/mesh/model_products.h"

#include <cmath>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/mesh/draft.h"
#include "cooker/importers/mesh/hierarchy.h"
#include "cooker/importers/mesh/material_parts.h"
#include "cooker/importers/mesh/mesh_parts.h"
#include "format/model_nodes.h"

namespace content {
namespace {

struct SceneInputs {
  const SourceModel& source;
  const std::vector<MeshPart>& meshes;
  const NodeIdentities& identities;
  double scale;
};

absl::StatusOr<Transform> Scaled(Transform transform, double scale) {
  for (float& value : transform.translation) {
    if (std::abs(value * scale) > std::numeric_limits<float>::max()) {
      return ContentError(
          "invalid-transform",
          "a node is too far away for 32-bit floats once scaled; lower the scale setting");
    }
    value = static_cast<float>(value * scale);
  }
  return transform;
}

void AddMeshReference(const MeshPart& mesh, Model& model) {
  model.mesh_references.push_back({mesh.handle, static_cast<uint32_t>(model.material_slots.size()),
                                   static_cast<uint32_t>(mesh.materials.size())});
  model.material_slots.insert(model.material_slots.end(), mesh.materials.begin(),
                              mesh.materials.end());
}

absl::StatusOr<Product> SceneProduct(const Walk& walk, const SceneInputs& inputs) {
  Product product;
  size_t roots = 0;
  for (const Visit& visit : walk) {
    if (visit.parent >= 0) continue;
    ++roots;
    product.part.content +=
        inputs.identities.list[inputs.identities.numbers[visit.node] - 1].content;
  }
  const int32_t added_roots = roots == 1 ? 0 : 1;
  Model model{.nodes = std::vector<ModelNode>(added_roots)};
  ModelNodes companion{.nodes = std::vector<NodeDetails>(added_roots)};

  std::map<uint32_t, size_t> references;
  for (const Visit& visit : walk) {
    const SourceNode& source = inputs.source.nodes[visit.node];
    ModelNode& node = model.nodes.emplace_back();
    node.parent = visit.parent + added_roots;
    ASSIGN_OR_RETURN(node.transform, Scaled(source.transform, inputs.scale));
    if (source.mesh && !inputs.meshes[*source.mesh].materials.empty()) {
      const auto [entry, is_new] = references.try_emplace(*source.mesh, references.size());
      if (is_new) AddMeshReference(inputs.meshes[*source.mesh], model);
      node.mesh_reference = static_cast<int32_t>(entry->second);
    }
    companion.nodes.push_back(
        {CleanName(source.name, ""), Guid{inputs.identities.numbers[visit.node]}});
  }
  product.descriptor = EncodeModel(model);
  product.companion = EncodeModelNodes(companion);
  return product;
}

absl::Status AddScenes(const std::vector<Walk>& walks, const SceneInputs& inputs, Draft& draft) {
  ASSIGN_OR_RETURN(draft.result.products[0], SceneProduct(walks[0], inputs));
  std::vector<WantedName> wanted;
  for (size_t i = 1; i < walks.size(); ++i)
    wanted.push_back({inputs.source.scenes[i].name, Cat("Scene", i), ".model"});
  const std::vector<PartName> names = draft.names.Claim(wanted);
  for (size_t i = 0; i < names.size(); ++i) {
    ASSIGN_OR_RETURN(Product product, SceneProduct(walks[i + 1], inputs));
    product.part.name = names[i].file;
    product.part.positional = names[i].positional;
    draft.AddPart(AssetType::kModel, std::move(product));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ImportResult> CookModel(const SourceModel& model, const ModelSettings& settings) {
  if (!std::isfinite(settings.scale) || settings.scale <= 0) {
    return ContentError("invalid-setting", Cat("the scale setting is ", settings.scale,
                                               "; make it a number above zero"));
  }
  ASSIGN_OR_RETURN(const std::vector<Walk> walks, WalkScenes(model));
  Draft draft;
  draft.result.diagnostics = model.diagnostics;
  const std::vector<AssetHandle> materials = AddMaterialParts(model, draft);
  ASSIGN_OR_RETURN(const std::vector<MeshPart> meshes,
                   AddMeshParts(model, materials, settings.scale, draft));
  NodeIdentities identities = IdentifyNodes(model, walks, meshes);
  RETURN_IF_ERROR(AddScenes(walks, {model, meshes, identities, settings.scale}, draft));
  draft.result.nodes = std::move(identities.list);
  SortDiagnostics(draft.result.diagnostics);
  return std::move(draft.result);
}

}  // namespace content
