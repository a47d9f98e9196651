#include "cooker/importers/gltf/gltf_importer.h"

#include <utility>

#include "base/json.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/gltf/accessors.h"
#include "cooker/importers/gltf/animations.h"
#include "cooker/importers/gltf/buffers.h"
#include "cooker/importers/gltf/document.h"
#include "cooker/importers/gltf/draco.h"
#include "cooker/importers/gltf/glb.h"
#include "cooker/importers/gltf/instancing.h"
#include "cooker/importers/gltf/materials.h"
#include "cooker/importers/gltf/meshes.h"
#include "cooker/importers/gltf/nodes.h"
#include "cooker/importers/gltf/support.h"
#include "cooker/importers/mesh/geometry.h"
#include "cooker/importers/mesh/model_products.h"
#include "cooker/importers/source_check.h"

namespace content {
namespace {

absl::StatusOr<SourceModel> ReadModel(const ImportRequest& request) {
  RETURN_IF_ERROR(CheckHasContent(request.source, "the file"));
  const bool is_glb = gltf::IsGlb(request.source);
  ASSIGN_OR_RETURN(const gltf::Chunks chunks,
                   is_glb ? gltf::SplitGlb(request.source) : gltf::Chunks{.json = request.source});
  gltf::Document document{.text = DecodeText(chunks.json), .has_lines = !is_glb};
  ASSIGN_OR_RETURN(document.json, ParseJson(document.text));
  const gltf::Property root(document);
  RETURN_IF_ERROR(gltf::CheckSupported(root));

  SourceModel model;
  if (root["asset"]["generator"].ToJson().find("Blender") != std::string::npos)
    model.exporter = Exporter::kBlenderGltf;
  gltf::Buffers buffers(request, chunks.binary);
  gltf::Accessors accessors(buffers);
  RETURN_IF_ERROR(gltf::ReadNodes(root, model));
  RETURN_IF_ERROR(gltf::ReadMeshes(root, accessors, buffers, model));
  RETURN_IF_ERROR(gltf::ReadSkins(root, accessors, model));
  RETURN_IF_ERROR(gltf::ReadAnimations(root, accessors, buffers, model));
  RETURN_IF_ERROR(gltf::ExpandInstances(root, accessors, buffers, model));
  RETURN_IF_ERROR(gltf::ReadMaterials(root, buffers, model));
  model.diagnostics.insert(model.diagnostics.begin(), document.diagnostics.begin(),
                           document.diagnostics.end());
  if (auto note = gltf::NoteUncooked(root)) model.diagnostics.push_back(*std::move(note));
  RETURN_IF_ERROR(root.status());
  return model;
}

}  // namespace

absl::StatusOr<ImportResult> ImportGltf(const ImportRequest& request,
                                        const ModelSettings& settings) {
  ASSIGN_OR_RETURN(SourceModel model, ReadModel(request));
  return CookModel(std::move(model), settings);
}

std::string GltfImporterVersion() {
  return Cat("5, ", GeometryLibraryVersion(), ", ", gltf::DracoVersion());
}

}  // namespace content
