#ifndef CONTENT_COOKER_IMPORTERS_TEXTURE_NORMAL_MAPS_H_
#define CONTENT_COOKER_IMPORTERS_TEXTURE_NORMAL_MAPS_H_

#include "cooker/importers/texture/source_image.h"

namespace content {

// Whether a sample of its texels are mostly unit vectors, that lean to no side.
bool LooksLikeNormals(const SourceImage& image);

// Gives a map that has only X and Y, and no blue anywhere, its Z.
void RebuildZ(SourceImage& image);

void FlipGreen(SourceImage& image);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TEXTURE_NORMAL_MAPS_H_
