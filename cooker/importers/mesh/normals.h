#ifndef CONTENT_COOKER_IMPORTERS_MESH_NORMALS_H_
#define CONTENT_COOKER_IMPORTERS_MESH_NORMALS_H_

#include "cooker/importers/mesh/streams.h"

namespace content {

// Gives triangles flat normals where they have none, in each morph target too. Gives every normal
// unit length; a zero one becomes that of its first triangle.
void CompleteNormals(Primitive& primitive);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_NORMALS_H_
