#ifndef CONTENT_COOKER_IMPORTERS_TEXTURE_TEXTURE_PRODUCT_H_
#define CONTENT_COOKER_IMPORTERS_TEXTURE_TEXTURE_PRODUCT_H_

#include <string>
#include <string_view>
#include <vector>

#include "cooker/importers/importer.h"
#include "cooker/importers/texture/source_image.h"

namespace content {

// A result's findings.
inline constexpr char kHasAlphaFinding[] = "has alpha";  // Colour, with alpha taken as coverage.
inline constexpr char kNoNormalsFinding[] = "no normals";
inline constexpr char kLostBitsFinding[] = "lost bits";

// Keeps a payload below 4 GiB.
inline constexpr uint64_t kMaxTexels = uint64_t{kMaxTextureSide} * kMaxTextureSide;

struct TextureLayers {
  std::vector<SourceImage> images;  // Of one size and depth, and within kMaxTexels together.
  TextureShape shape = TextureShape::kFlat;
  bool prefilter = false;  // For a cube.
};

// One product and one payload. What has a side over `max_size` is halved until it fits. A volume is
// a table to look things up in, so it is kept exactly.
ImportResult CookLayers(TextureLayers layers, TextureSettings settings, const ThreadShare& threads,
                        const EarlierResult& earlier = {});
ImportResult CookTexture(SourceImage image, const TextureSettings& settings,
                         const ThreadShare& threads = 1, const EarlierResult& earlier = {});

// The same for mips that are encoded already, largest first. `texture` says all but their places.
ImportResult TextureOfMips(Texture texture, std::vector<std::string> mips);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TEXTURE_TEXTURE_PRODUCT_H_
