#include "cooker/importers/assimp/assimp_reader.h"

#include <assimp/version.h>

#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/assimp/clips.h"
#include "cooker/importers/assimp/load.h"
#include "cooker/importers/assimp/meshes.h"
#include "cooker/importers/assimp/nodes.h"

namespace content {

absl::StatusOr<SourceModel> ReadWithAssimp(const ImportRequest& request) {
  ASSIGN_OR_RETURN(const assimp::Loaded loaded, assimp::Load(request));
  SourceModel model;
  ASSIGN_OR_RETURN(const assimp::Tree tree, assimp::ReadNodes(loaded, model));
  RETURN_IF_ERROR(assimp::ReadMeshes(loaded, tree, model));
  RETURN_IF_ERROR(assimp::ReadClips(loaded, tree, model));
  return model;
}

std::string AssimpVersion() {
  return Cat("assimp ", aiGetVersionMajor(), ".", aiGetVersionMinor(), ".", aiGetVersionPatch());
}

}  // namespace content
