// Cube faces, in the order and orientation that every graphics API has.

#ifndef CONTENT_COOKER_IMPORTERS_TEXTURE_CUBE_MAP_H_
#define CONTENT_COOKER_IMPORTERS_TEXTURE_CUBE_MAP_H_

#include <glm/vec3.hpp>
#include <vector>

#include "cooker/contract/thread_share.h"
#include "cooker/importers/texture/source_image.h"

namespace content {

inline constexpr size_t kCubeFaces = 6;

struct CubeTexel {
  glm::vec3 direction;  // Of unit length.
  float solid_angle;
};
CubeTexel CubeTexelAt(size_t face, size_t x, size_t y, uint32_t side);

// From an equirectangular image whose top is +Y, whose middle is +X, and which has +Z right of
// that. However small a light is, its energy is kept.
std::vector<SourceImage> FacesOfPanorama(const SourceImage& panorama, uint32_t side, bool is_color,
                                         const ThreadShare& threads);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TEXTURE_CUBE_MAP_H_
