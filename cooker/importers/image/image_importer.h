#ifndef CONTENT_COOKER_IMPORTERS_IMAGE_IMAGE_IMPORTER_H_
#define CONTENT_COOKER_IMPORTERS_IMAGE_IMAGE_IMPORTER_H_

#include "cooker/importers/importer.h"

namespace content {

// PNG and JPEG, told apart by their content, to one RGBA8 texture.
Importer ImageImporter();

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_IMAGE_IMAGE_IMPORTER_H_
