#include "cooker/importers/assimp/assimp_importer.h"

#include <assimp/version.h>

#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/assimp/clips.h"
#include "cooker/importers/assimp/load.h"
#include "cooker/importers/assimp/meshes.h"
#include "cooker/importers/assimp/nodes.h"
#include "cooker/importers/mesh/geometry.h"
#include "cooker/importers/mesh/model_products.h"

namespace content {
namespace {

absl::StatusOr<SourceModel> ReadModel(const ImportRequest& request) {
  ASSIGN_OR_RETURN(const assimp::Loaded loaded, assimp::Load(request));
  SourceModel model{.diagnostics = loaded.diagnostics};
  ASSIGN_OR_RETURN(const assimp::Tree tree, assimp::ReadNodes(loaded, model));
  RETURN_IF_ERROR(assimp::ReadMeshes(loaded, tree, model));
  RETURN_IF_ERROR(assimp::ReadClips(loaded, tree, model));
  return model;
}

}  // namespace

absl::StatusOr<ImportResult> ImportWithAssimp(const ImportRequest& request,
                                              const ModelSettings& settings) {
  ASSIGN_OR_RETURN(const SourceModel model, ReadModel(request));
  return CookModel(model, settings);
}

std::string AssimpImporterVersion() {
  return Cat("2, assimp ", aiGetVersionMajor(), ".", aiGetVersionMinor(), ".", aiGetVersionPatch(),
             ", ", GeometryLibraryVersion());
}

}  // namespace content
