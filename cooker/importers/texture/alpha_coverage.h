// Averaging alpha thins or thickens what an alpha test lets through. This puts it right.

#ifndef CONTENT_COOKER_IMPORTERS_TEXTURE_ALPHA_COVERAGE_H_
#define CONTENT_COOKER_IMPORTERS_TEXTURE_ALPHA_COVERAGE_H_

#include <cstdint>

#include "cooker/importers/texture/source_image.h"

namespace content {

// The share of texels whose alpha reaches the threshold.
double AlphaCoverage(const SourceImage& image, uint8_t threshold);

// Stretches alpha so that the most opaque texels, that share of them to the nearest one, reach the
// threshold. An image that has the share already is left alone. Requires a threshold above zero.
void SetAlphaCoverage(SourceImage& image, uint8_t threshold, double share);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TEXTURE_ALPHA_COVERAGE_H_
