// Joins primitives: a mesh's authored levels, or all the parts of a collider.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_MERGE_H_
#define CONTENT_COOKER_IMPORTERS_MESH_MERGE_H_

#include <optional>
#include <vector>

#include "cooker/importers/mesh/lods.h"

namespace content {

// Appends the vertices of `from`, and returns its indices as they then are. An attribute that only
// one of the two has gets a neutral value in the other. They have the same count of morph targets.
std::vector<uint32_t> AppendVertices(const Primitive& from, Primitive& to);

struct LevelPiece {
  size_t level = 0;
  size_t submesh = 0;
  Primitive primitive;
};

struct LevelledMesh {
  std::vector<Primitive> primitives;  // Each has the vertices of all its levels.
  std::vector<std::vector<SimplerLevel>> chains;
};

// Each submesh must have a piece. At a level where it has none, it has one triangle of no area.
LevelledMesh JoinLevels(std::vector<LevelPiece> pieces, size_t submeshes, size_t levels);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_MERGE_H_
