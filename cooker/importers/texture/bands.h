// Spares a large texture the encoding of what a save has not changed. Each image is cut into bands
// of rows. Their hashes go into the result, and a band whose hash was the same last time gets the
// blocks that it had. No encoder lets one block depend on another, so the bytes are a clean cook's.

#ifndef CONTENT_COOKER_IMPORTERS_TEXTURE_BANDS_H_
#define CONTENT_COOKER_IMPORTERS_TEXTURE_BANDS_H_

#include <functional>
#include <string>
#include <vector>

#include "cooker/contract/products.h"
#include "cooker/importers/block/tiles.h"
#include "cooker/importers/texture/source_image.h"
#include "format/texture.h"

namespace content {

class Bands {
 public:
  // `images` are the mips of each layer in turn. `recipe` names all else that the blocks depend on.
  Bands(const std::vector<SourceImage>& images, const Texture& layout, const std::string& recipe,
        const EarlierResult& earlier);

  // Empty for a texture that is too small to gain.
  const std::string& finding() const { return finding_; }

  // The blocks of one of the images. `encode` gets the parts that have changed.
  std::string Encode(size_t index, const SourceImage& image,
                     const std::function<std::string(ImageView)>& encode) const;

 private:
  bool IsAsItWas(size_t band) const;

  const Texture& layout_;
  std::vector<size_t> first_bands_;  // Of each image.
  std::string finding_;
  std::string earlier_finding_;
  std::string earlier_payload_;
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TEXTURE_BANDS_H_
