#ifndef CONTENT_COOKER_IMPORTERS_TO_GLTF_TRIANGULATE_H_
#define CONTENT_COOKER_IMPORTERS_TO_GLTF_TRIANGULATE_H_

#include <cstdint>
#include <span>
#include <vector>

namespace content {

// Adds the triangles of a polygon of three or more corners, in its winding. There are always two
// fewer than corners, even if it crosses itself or has no area. `positions` has three numbers for
// each vertex that `corners` names.
void Triangulate(std::span<const uint32_t> corners, std::span<const float> positions,
                 std::vector<uint32_t>& indices);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TO_GLTF_TRIANGULATE_H_
