#include "cooker/importers/model_importer.h"

#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/assimp/assimp_reader.h"
#include "cooker/importers/fbx/fbx_reader.h"
#include "cooker/importers/mesh/geometry.h"
#include "cooker/importers/mesh/model_products.h"
#include "cooker/importers/obj/obj_reader.h"

namespace content {

absl::StatusOr<ImportResult> ImportOtherModel(const ImportRequest& request,
                                              const ModelSettings& settings) {
  ASSIGN_OR_RETURN(SourceModel model, request.extension == ".fbx"   ? ReadFbx(request.source)
                                      : request.extension == ".obj" ? ReadObj(request)
                                                                    : ReadWithAssimp(request));
  return CookModel(std::move(model), settings);
}

std::string OtherModelImporterVersion() {
  return Cat("5, ", AssimpVersion(), ", ", GeometryLibraryVersion());
}

}  // namespace content
