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

absl::StatusOr<ImportResult> Import(const ImportRequest& request) {
  ASSIGN_OR_RETURN(const SourceModel model, ReadModel(request));
  return CookModel(model, request.settings.model);
}

}  // namespace

Importer AssimpImporter() {
  return {.name = "assimp",
          .version = Cat("2, assimp ", aiGetVersionMajor(), ".", aiGetVersionMinor(), ".",
                         aiGetVersionPatch(), ", ", GeometryLibraryVersion()),
          .makes = Importer::Makes::kModel,
          .extensions = {".fbx", ".obj", ".dae", ".stl", ".ply", ".3ds"},
          .import = Import,
          .needs_extension = true};
}

}  // namespace content
