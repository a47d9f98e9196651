#ifndef CONTENT_COOKER_IMPORTERS_IMAGE_IMAGE_IMPORTER_H_
#define CONTENT_COOKER_IMPORTERS_IMAGE_IMAGE_IMPORTER_H_

#include "cooker/importers/importer.h"

namespace content {

// An image, told by its content, to one texture: RGBA8, or RGBA16F from Radiance HDR and EXR. KTX2
// and DDS pass through untouched.
// The one finding of a DDS or KTX2 file is its family of blocks.
absl::StatusOr<ImportResult> ImportImage(const ImportRequest& request,
                                         const TextureSettings& settings = {});

// Change it whenever the same input would give other bytes.
std::string ImageImporterVersion();

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_IMAGE_IMAGE_IMPORTER_H_
