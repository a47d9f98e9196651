// Simpler levels of a mesh's triangles, over the same vertices.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_LODS_H_
#define CONTENT_COOKER_IMPORTERS_MESH_LODS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "cooker/importers/mesh/streams.h"

namespace content {

struct SimplerLevel {
  std::vector<uint32_t> indices;
  float error = 0;  // As a Lod's.
};

// Takes all the primitives of a mesh, and gives at most `most` levels for each. Where two meet,
// every level keeps the vertices, so any levels can be drawn together without a crack.
std::vector<std::vector<SimplerLevel>> MakeLods(std::span<const Primitive> primitives, size_t most);

// The same, but an edge at which only the normals differ can go. A corner then takes, of the
// vertices at its place, the one whose normal is nearest its triangle's.
std::vector<std::vector<SimplerLevel>> MakeLodsAcrossCreases(std::span<const Primitive> primitives,
                                                             size_t most);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_LODS_H_
