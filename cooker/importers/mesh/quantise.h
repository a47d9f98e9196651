// Chooses how each attribute is stored, and rounds its values to that.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_QUANTISE_H_
#define CONTENT_COOKER_IMPORTERS_MESH_QUANTISE_H_

#include <span>
#include <vector>

#include "cooker/importers/mesh/streams.h"
#include "format/mesh.h"

namespace content {

struct StoredStream {
  VertexAttribute attribute;   // All but its offset.
  std::vector<float> numbers;  // Each fits the attribute's type exactly.
};

// The attributes' streams, and then those of each morph target.
using StoredBuffers = std::vector<std::vector<StoredStream>>;

// Floats, but for the joints.
StoredBuffers StoreExactly(Primitive primitive);

// Takes all the primitives of a mesh, and gives them one grid for positions and one for each morph
// target's, so that vertices that met still meet. An attribute that a narrow type would spoil stays
// as floats. Each primitive is left with the values that a GPU will read.
std::vector<StoredBuffers> Quantise(std::span<Primitive> primitives);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_QUANTISE_H_
