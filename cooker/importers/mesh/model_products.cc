#include "cooker/importers/mesh/model_products.h"

#include <cmath>
#include <utility>
#include <vector>

#include "base/status.h"
#include "cooker/importers/mesh/bake.h"
#include "cooker/importers/mesh/clip_parts.h"
#include "cooker/importers/mesh/draft.h"
#include "cooker/importers/mesh/hierarchy.h"
#include "cooker/importers/mesh/material_parts.h"
#include "cooker/importers/mesh/mesh_parts.h"
#include "cooker/importers/mesh/roles.h"
#include "cooker/importers/mesh/root_transforms.h"
#include "cooker/importers/mesh/scene_parts.h"
#include "cooker/importers/mesh/skeleton_parts.h"
#include "cooker/importers/mesh/skips.h"

namespace content {
namespace {

void MakeColorsLinear(SourceModel& model) {
  for (SourceGeometry& geometry : model.geometries) {
    for (SourceAttribute& attribute : geometry.attributes) {
      if (attribute.semantic != Semantic::kColor) continue;
      auto values = std::make_shared<std::vector<float>>(*attribute.values);
      for (size_t i = 0; i < values->size(); ++i) {
        float& value = (*values)[i];
        if (i % attribute.components < 3)
          value = static_cast<float>(value <= 0.04045 ? value / 12.92
                                                      : std::pow((value + 0.055) / 1.055, 2.4));
      }
      attribute.values = std::move(values);
    }
  }
}

ModelPlan Bake(const Conversion& conversion, const ModelSettings& settings, SourceModel& model) {
  Spaces spaces = settings.bake_transforms
                      ? SpacesWithoutRootTransforms(conversion, settings, model)
                      : Spaces(model.nodes.size(), conversion);
  ModelPlan plan{std::vector<MeshPlan>(model.meshes.size(), {conversion})};
  for (size_t i = 0; i < spaces.size(); ++i) {
    if (model.nodes[i].mesh) plan.meshes[*model.nodes[i].mesh].conversion = spaces[i];
  }
  BakeModel(conversion, std::move(spaces), model);
  return plan;
}

}  // namespace

absl::StatusOr<ImportResult> CookModel(SourceModel model, const ModelSettings& settings) {
  ASSIGN_OR_RETURN(const Conversion conversion, ConversionOf(model, settings));
  EnsureScene(model);
  ASSIGN_OR_RETURN(std::vector<Walk> walks, WalkScenes(model));

  // Names and identities come first, so that no setting changes them.
  NameMeshesAfterNodes(model);
  Draft draft{.contents = HashContents(model)};
  draft.nodes = IdentifyNodes(model, std::move(walks), draft.contents.meshes);

  RETURN_IF_ERROR(ApplySkips(settings, model, draft.result.findings));
  ModelPlan plan = Bake(conversion, settings, model);
  AssignRoles(settings, model, plan, draft.result.findings);
  RigBinding rig;
  if (settings.rig) {
    ASSIGN_OR_RETURN(rig, BindToRig(*settings.rig, model, plan, draft));
  }
  if (settings.linear_colors) MakeColorsLinear(model);

  draft.result.diagnostics = std::move(model.diagnostics);
  const std::vector<AssetHandle> materials = AddMaterialParts(model, draft);
  SceneParts parts;
  ASSIGN_OR_RETURN(parts.meshes, AddMeshParts(model, materials, plan, settings, draft));
  ASSIGN_OR_RETURN(parts.skeletons, AddSkeletonParts(model, rig, draft));
  ASSIGN_OR_RETURN(parts.clips, AddClipParts(model, parts.meshes, rig, settings, draft));
  parts.roles = std::move(plan.roles);
  RETURN_IF_ERROR(AddScenes(model, parts, draft));
  draft.result.nodes = std::move(draft.nodes.list);
  SortDiagnostics(draft.result.diagnostics);
  return std::move(draft.result);
}

}  // namespace content
