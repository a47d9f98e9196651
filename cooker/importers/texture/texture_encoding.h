// Chooses a texture's format, and turns its mips into that.

#ifndef CONTENT_COOKER_IMPORTERS_TEXTURE_TEXTURE_ENCODING_H_
#define CONTENT_COOKER_IMPORTERS_TEXTURE_TEXTURE_ENCODING_H_

#include <cstddef>
#include <string>
#include <vector>

#include "cooker/importers/importer.h"
#include "cooker/importers/texture/bands.h"
#include "cooker/importers/texture/source_image.h"

namespace content {

// For images of one depth. If they have 16 bits and the format has not, they must be narrowed.
TextureFormat ChooseFormat(const std::vector<SourceImage>& layers, const TextureSettings& settings);

// The bytes of each mip, in the format that was chosen for them.
std::vector<std::string> EncodeMips(std::vector<SourceImage> mips, TextureFormat format,
                                    const TextureSettings& settings, const ThreadShare& threads,
                                    const Bands& bands);

// All that blocks depend on but their texels and their format.
std::string RecipeOfBlocks(const TextureSettings& settings);

// Names everything that EncodeMips's bytes depend on.
std::string TextureEncoderVersions();

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TEXTURE_TEXTURE_ENCODING_H_
