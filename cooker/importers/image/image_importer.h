#ifndef CONTENT_COOKER_IMPORTERS_IMAGE_IMAGE_IMPORTER_H_
#define CONTENT_COOKER_IMPORTERS_IMAGE_IMAGE_IMPORTER_H_

#include "cooker/importers/importer.h"
#include "cooker/importers/texture/source_image.h"

namespace content {

// An image or a look-up table, told by its content, to one texture.
absl::StatusOr<ImportResult> ImportImage(const ImportRequest& request,
                                         const TextureSettings& settings = {});

// The texels of an image of any format. Without `keep_bits`, they may have only 8 of 16.
absl::StatusOr<SourceImage> DecodeImage(std::string_view bytes, bool keep_bits,
                                        Diagnostics& warnings);

// Change it whenever the same input would give other bytes.
std::string ImageImporterVersion();

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_IMAGE_IMAGE_IMPORTER_H_
