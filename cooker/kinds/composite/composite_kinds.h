// Authored files that make textures from the pixels of image sources. The link finds those, and a
// job with no source reads them.

#ifndef CONTENT_COOKER_KINDS_COMPOSITE_COMPOSITE_KINDS_H_
#define CONTENT_COOKER_KINDS_COMPOSITE_COMPOSITE_KINDS_H_

#include "cooker/contract/kind.h"

namespace content {

Kind TextureKind();
Kind SpritesKind();

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_COMPOSITE_COMPOSITE_KINDS_H_
