// Images, which become a texture for each way that they are used.

#ifndef CONTENT_COOKER_KINDS_IMAGE_IMAGE_KIND_H_
#define CONTENT_COOKER_KINDS_IMAGE_IMAGE_KIND_H_

#include "cooker/contract/kind.h"

namespace content {

inline constexpr char kImageKind[] = "image";

Kind ImageKind();

// Those of the job that makes one texture, of an image source or of an embedded image.
// `alpha_threshold` is what its materials have.
Settings TextureJobSettings(Settings settings, TextureUsage usage, uint8_t alpha_threshold);

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_IMAGE_IMAGE_KIND_H_
