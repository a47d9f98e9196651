#ifndef CONTENT_COOKER_IMPORTERS_TEXTURE_TEXTURE_PRODUCT_H_
#define CONTENT_COOKER_IMPORTERS_TEXTURE_TEXTURE_PRODUCT_H_

#include <string_view>

#include <cstddef>
#include "cooker/importers/importer.h"
#include "cooker/importers/texture/source_image.h"

namespace content {

// One product and one payload. An image with a side over `max_size` is halved until it fits.
ImportResult CookTexture(SourceImage image, const TextureSettings& settings,
                         const ThreadShare& threads = 1);

// The same for a file that is its own payload, with a warning for a setting that it goes against.
ImportResult PassTextureThrough(std::string_view file, const ResourceRow& row,
                                const TextureSettings& settings);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TEXTURE_TEXTURE_PRODUCT_H_
