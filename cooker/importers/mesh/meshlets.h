// Groups a primitive's triangles for mesh shaders and for culling.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_MESHLETS_H_
#define CONTENT_COOKER_IMPORTERS_MESH_MESHLETS_H_

#include <cstdint>
#include <vector>

#include "cooker/importers/mesh/streams.h"
#include "format/mesh.h"

namespace content {

// What the buffers of a MeshletBuffers hold.
struct Meshlets {
  std::vector<Meshlet> meshlets;
  std::vector<uint32_t> vertices;
  std::vector<uint32_t> triangles;
  bool cullable = true;
};

// Requires triangles.
Meshlets MakeMeshlets(const Primitive& primitive);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_MESHLETS_H_
