// What image-based lighting needs of a sky.

#ifndef CONTENT_COOKER_IMPORTERS_TEXTURE_PREFILTER_H_
#define CONTENT_COOKER_IMPORTERS_TEXTURE_PREFILTER_H_

#include <vector>

#include "cooker/contract/thread_share.h"
#include "cooker/importers/texture/source_image.h"

namespace content {

// Smaller faces could not show even the roughest reflection.
inline constexpr uint32_t kSmallestPrefiltered = 4;

struct PrefilteredSky {
  // For each face, its mips. Mip i of n is the sky as a GGX surface of roughness i / (n - 1)
  // reflects it, seen along the normal. Each has the sky's energy.
  std::vector<std::vector<SourceImage>> faces;
  std::vector<float> irradiance;  // As a Texture has it.
};

PrefilteredSky Prefilter(std::vector<SourceImage> faces, bool is_color, const ThreadShare& threads);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TEXTURE_PREFILTER_H_
