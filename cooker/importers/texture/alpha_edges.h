// Two ways to keep the colour of transparent texels from showing where a GPU blends them in.

#ifndef CONTENT_COOKER_IMPORTERS_TEXTURE_ALPHA_EDGES_H_
#define CONTENT_COOKER_IMPORTERS_TEXTURE_ALPHA_EDGES_H_

#include "cooker/importers/texture/source_image.h"

namespace content {

// Gives each wholly transparent texel the colour of the nearest that is not.
void Bleed(SourceImage& image);

// In linear light. An image that is so already is left alone.
void Premultiply(SourceImage& image);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TEXTURE_ALPHA_EDGES_H_
